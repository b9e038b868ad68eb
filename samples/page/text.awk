# Text as HTML, for the other two scripts.

function escaped(text) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    gsub(/>/, "\\&gt;", text)
    gsub(/"/, "\\&quot;", text)
    return text
}

function tagged(tag, text) {
    return "<" tag ">" escaped(text) "</" tag ">"
}

# What stands between `backticks` is code.
function prose(text,    parts, count, i, html) {
    count = split(text, parts, "`")
    for (i = 1; i <= count; i++)
        html = html (i % 2 ? escaped(parts[i]) : tagged("code", parts[i]))
    return html
}

function fail(message) {
    print message | "cat >&2"
    exit 1
}

# Reads a file into lines[1...], and returns their number.
function read_lines(file, lines,    count, line) {
    while ((getline line < file) > 0) {
        sub(/\r$/, "", line)
        lines[++count] = line
    }
    close(file)
    if (!count)
        fail(file ": it is empty or cannot be read")
    return count
}
