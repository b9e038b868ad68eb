# [topic=TOPIC SECTION...]...: the page, with its contents and the sections under their topics.
# Variables: style is the file of CSS to include.

topic != last_topic {
    contents = contents (last_topic == "" ? "" : "</ul>\n") tagged("h2", topic) "\n<ul>\n"
    body[++lines] = tagged("h2", topic)
    last_topic = topic
}

# A section starts with its name and its title, which are escaped already.
FNR == 1 {
    split($0, parts, "\"")
    name = parts[2]
}
FNR == 2 {
    title = $0
    gsub(/<\/?h3>/, "", title)
    contents = contents "<li><a href=\"#" name "\">" title "</a></li>\n"
}

/^<p class="notice">/ { notices = notices "  " $0 "\n" }

{ body[++lines] = $0 }

END {
    print "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">"
    print "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">"
    print "<title>The samples of Pessimax</title>\n<style>"
    count = read_lines(style, rules)
    for (i = 1; i <= count; i++)
        print rules[i]
    print "</style>\n<header>\n<h1>The samples of Pessimax</h1>"
    print "<p>" prose("Each is a folder with a README and a Makefile, to copy and change. " \
        "`make` brings this page up to date. Point at a number that ends in dots to see it all.") "</p>"
    print notices "</header>\n<nav>\n" contents "</ul>\n</nav>\n<main>"
    for (i = 1; i <= lines; i++)
        print body[i]
    print "</main>\n</html>"
}
