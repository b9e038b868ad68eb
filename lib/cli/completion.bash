# Bash completion for every Pessimax tool. It is installed under each tool's name, and asks the
# tool itself, whose option tables know the answers.

_pessimax() {
    local tool=$1 current=$2 previous=$3 words
    # Bash splits --method=grid into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current == = ]] && current=
    words=$("$tool" --complete="$previous" 2>/dev/null)
    # With no reply, bash completes a file's name.
    COMPREPLY=()
    if [[ $current == -* || $words != -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    fi
}

complete -o default -F _pessimax "${BASH_SOURCE[0]##*/}"
