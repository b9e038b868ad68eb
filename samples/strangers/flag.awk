# The share of each class whose last neighbour, in the last column, is further than `far`.
NR == 1 {
    for (i = 1; i <= NF; i++)
        if ($i == "class")
            column = i
    next
}
!rows[$column]++ { classes[++count] = $column }
{ flagged[$column] += $NF > far }
END {
    print "class,flagged"
    for (i = 1; i <= count; i++)
        printf "%s,%.3f\n", classes[i], flagged[classes[i]] / rows[classes[i]]
}
