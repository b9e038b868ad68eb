# Writes five scenarios for a table in which the features run through four bands in turn: in the
# first all work, and in each of the others one band reads its mean.
BEGIN {
    FS = ","
    split("none green red infrared-1 infrared-2", labels, " ")
}
NR == 1 {
    features = split($0, names) - 1
    next
}
{
    for (i = 1; i <= features; i++)
        sums[i] += $i
}
END {
    printf "scenario"
    for (i = 1; i <= features; i++)
        printf ",gain:%s,offset:%s", names[i], names[i]
    for (band = 0; band <= 4; band++) {
        printf "\n%s", labels[band + 1]
        for (i = 1; i <= features; i++) {
            dead = (i - 1) % 4 + 1 == band
            printf ",%d,%g", !dead, dead * sums[i] / (NR - 1)
        }
    }
    print ""
}
