# Joins model-cv's tables, each of which is named after its learner, into one.
BEGIN { FS = OFS = "," }

FNR == 1 {
    split($0, names)
    learner = FILENAME
    sub(/.*\//, "", learner)
    if (NR == 1)
        print "learner", "setting", $(NF - 2), $(NF - 1), $NF
    next
}

{
    setting = names[1] "=" $1
    for (i = 2; i <= NF - 3; i++)
        setting = setting " " names[i] "=" $i
    print learner, setting, $(NF - 2), $(NF - 1), $NF
}
