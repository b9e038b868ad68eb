#!/bin/sh
# embed.sh FILE...: writes the C that defines px_web_files.
set -eu

echo '#include "serve/gate/web.h"'
echo 'const px_web_file px_web_files[] = {'
for file; do
    size=$(wc -c <"$file")
    printf '{"%s", {""\n' "${file##*/}"
    od -An -v -to1 "$file" | sed 's/ /\\/g; s/.*/"&"/'
    printf ', %d}},\n' "$size"
done
echo '{0}};'
