# README FILE...: a sample's part of the page. It is the README, with each plot (*.svg) and table in
# place of the list of what make writes, under the words that the list has for it.
# Variables: sample is its name, and notice says what was left out.

BEGIN {
    ROWS = 10      # of a table that is cut
    MOST_ROWS = 15 # of one that is not
    DIGITS = 5
    length_of_readme = read_lines(ARGV[1], readme)
    print "<section id=\"" escaped(sample) "\">"
    print tagged("h3", readme[1])
    print "<p class=\"folder\">" escaped("samples/" sample) "</p>"
    if (notice != "")
        print "<p class=\"notice\">" escaped(notice) "</p>"
    for (at = 3; at <= length_of_readme; at++)
        write_block(next_block())
    if (ARGC > 2 && !has_figures)
        fail(sample "/README: the line \"`make` writes:\" is missing")
    print "</section>"
}

# The README's lines from `at` to the next that is empty.
function next_block(    block) {
    while (readme[at] != "")
        block = block readme[at++] "\n"
    return block
}

function write_block(block) {
    if (block == "`make` writes:\n") {
        at++
        next_block()
        write_figures()
        has_figures = 1
    } else {
        print (block ~ /^ / ? tagged("pre", block) : "<p>" prose(block) "</p>")
    }
}

function write_figures(    i) {
    print "<div class=\"results\">"
    for (i = 2; i < ARGC; i++) {
        if (ARGV[i] ~ /\.svg$/)
            write_plot(ARGV[i])
        else
            write_table(ARGV[i])
    }
    print "</div>"
}

# The words beside the file in the README's list, and on the lines that hang below them.
function description(file,    i, words) {
    for (i = 1; index(readme[i], "  " file " ") != 1; i++)
        if (i > length_of_readme)
            fail(sample "/README: " file " is shown on the page, but is not listed here")
    words = substr(readme[i], length(file) + 3)
    while (readme[++i] ~ /^   /)
        words = words readme[i]
    gsub(/ +/, " ", words)
    return words
}

function caption(file) {
    return "<figcaption>" tagged("code", file) prose(description(file)) "</figcaption>"
}

# mcou-plot has escaped the text in it. The first line is the XML declaration.
function write_plot(file,    lines, count, i) {
    count = read_lines(file, lines)
    if (!match(lines[2], / width="[0-9]+/))
        fail(file ": it is not a plot by mcou-plot")
    print "<figure class=\"plot\" style=\"--width: " substr(lines[2], RSTART + 8, RLENGTH - 8) "px\">"
    print caption(file)
    for (i = 2; i <= count; i++)
        print lines[i]
    print "</figure>"
}

# Joins the lines that a quoted cell runs over, and returns the number of records.
function read_records(file, records,    lines, count, i, total, is_open) {
    count = read_lines(file, lines)
    for (i = 1; i <= count; i++) {
        if (is_open)
            records[total] = records[total] "\n" lines[i]
        else
            records[++total] = lines[i]
        is_open = (is_open + gsub(/"/, "", lines[i])) % 2
    }
    if (is_open)
        fail(file ": a quote is not closed")
    return total
}

# Puts a record's cells in cells[row, 1...], and returns their number.
function split_record(record, row, cells,    count, cell) {
    for (record = record ","; record != ""; record = substr(record, RLENGTH + 1)) {
        if (match(record, /^"([^"]|"")*",/)) {
            cell = substr(record, 2, RLENGTH - 3)
            gsub(/""/, "\"", cell)
        } else {
            match(record, /^[^,]*,/)
            cell = substr(record, 1, RLENGTH - 1)
        }
        cells[row, ++count] = cell
    }
    return count
}

# The last digits of a long fraction are folded away by the style, but are there to copy.
function cell_content(cell,    kept, end) {
    if (cell !~ /^-?[0-9]+\.[0-9]+(e[-+]?[0-9]+)?$/)
        return escaped(cell)
    kept = match(cell, /[1-9]/) + DIGITS - 1
    kept += RSTART < index(cell, ".")
    if (kept <= index(cell, "."))
        kept = index(cell, ".") + 1
    end = index(cell "e", "e") - 1
    if (end <= kept + 2)
        return cell
    return "<span title=\"" cell "\">" substr(cell, 1, kept) \
        "<i>" substr(cell, kept + 1, end - kept) "</i>" substr(cell, end + 1) "</span>"
}

# Row 0 is the header. Columns of words are set to the left, and those of numbers to the right.
function write_table(file,    records, rows, shown, columns, cells, has_words, row, i, tag) {
    rows = read_records(file, records) - 1
    shown = rows > MOST_ROWS ? ROWS : rows
    columns = split_record(records[1], 0, cells)
    for (row = 1; row <= shown; row++) {
        if (split_record(records[row + 1], row, cells) != columns)
            fail(file ": row " row " does not have the header's " columns " cells")
        for (i = 1; i <= columns; i++)
            if (cells[row, i] !~ /^([-+]?[0-9.]+(e[-+]?[0-9]+)?)?$/)
                has_words[i] = 1
    }
    print "<figure>" caption(file) "<div class=\"scroll\"><table>"
    for (row = 0; row <= shown; row++) {
        tag = row ? "td" : "th"
        printf "<tr>"
        for (i = 1; i <= columns; i++)
            printf "<%s%s>%s</%s>", tag, (has_words[i] ? " class=\"words\"" : ""),
                cell_content(cells[row, i]), tag
        print "</tr>"
    }
    print "</table></div>"
    if (shown < rows)
        print "<p class=\"cut\">The first " shown " of " rows " rows.</p>"
    print "</figure>"
}
