# Turns each kernels/NAME.cl into the C string px_kernel_NAME.
BEGIN {
    print "#include \"compute/opencl/runtime.h\""
}
FNR == 1 {
    name = FILENAME
    sub(/.*\//, "", name)
    sub(/\.cl$/, "", name)
    printf "%s\nconst char px_kernel_%s[] =\n", (NR > 1 ? ";" : ""), name
}
{
    gsub(/[\\"]/, "\\\\&")
    print "    \"" $0 "\\n\""
}
END {
    print ";"
}
