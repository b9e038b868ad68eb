# From several models to each coefficient times its feature's standard deviation.
BEGIN { print "lambda,feature,effect" }
$1 == "option" && $2 == "lambda" { lambda = $3 }
$1 == "scaling" && $2 == "divisor" { split($3, deviations, " "); feature = 0 }
$1 == "coefficient" { print lambda "," $2 "," $3 * deviations[++feature] }
