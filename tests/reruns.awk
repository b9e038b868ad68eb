# Reads lines "result FILE", then "change all" and every step of a sample, and then for each input
# "change FILE" and the steps that make would rerun. Fails unless those are the ones that are due.
#
# That is worked out from the names in the commands, not from the rules: a result is written by the
# first step that names it.

function names(step, words,    list, i) {
    split("", words)
    for (i = split(step, list, /[^A-Za-z0-9_.-]+/); i > 0; i--) words[list[i]]
}

function check(file,    i, word, words, changed, is_due) {
    changed[file]
    for (i = 1; i <= count; i++) {
        names(steps[i], words)
        is_due = file == "Makefile"
        for (word in words) if (word in changed) is_due = 1
        for (word in words) if (is_due && word in writer && writer[word] == i) changed[word]
        if (is_due == ((file, steps[i]) in runs)) continue
        print "a change to " file (is_due ? " does not rerun " : " reruns ") steps[i]
        failed = 1
    }
}

$1 == "result" { results[$2]; next }
$1 == "change" { files[file = $2]; next }
$1 ~ /^(mkdir|rm|touch|.*:)$/ { next }
{ step = step $0 }
/\\$/ { next }
file == "all" {
    steps[++count] = step
    names(step, words)
    for (word in words) if (word in results && !(word in writer)) writer[word] = count
}
{ runs[file, step]; step = "" }

END {
    for (file in files) if (file != "all") check(file)
    exit failed || !count
}
