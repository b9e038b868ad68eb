# shellcheck shell=bash disable=SC2154 # tap.sh sets root
# For tests that drive Chromium; browser.py is the other half.

# Debian's own Python has Debian's Selenium, and another may come first on the PATH.
browser_python=/usr/bin/python3

needs_browser() {
    needs chromium
    needs chromedriver
    "$browser_python" -c 'import importlib.util as u; exit(not u.find_spec("selenium"))' ||
        skip "python3-selenium is not installed"
}

# in_browser SCRIPT [ARGUMENT]...: runs a script of this folder, or with - that on standard input.
in_browser() {
    local script=$1
    [[ $script == - ]] || script=$root/tests/browser/$script
    PYTHONPATH=$root/tests/browser:$root/tests "$browser_python" -B -X utf8 "$script" "${@:2}"
}
