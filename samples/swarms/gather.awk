# Joins tables named out/SIZE.METHOD.*.csv, with the size and the method in front of each row.
NR == 1 { print "size,method," $0 }
FNR == 1 { split(FILENAME, part, "[/.]"); next }
{ print part[2] "," part[3] "," $0 }
