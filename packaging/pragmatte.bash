# Bash completion. Commands, flags and operators come from the program's own help, so they cannot fall behind it.

_pragmatte() {
    local program=$1 word=$2 previous=$3 choices=
    local command=("${COMP_WORDS[1]}")
    [ "${COMP_WORDS[1]}" != op ] || command+=("${COMP_WORDS[2]:-}")

    if [ "$COMP_CWORD" = 1 ]; then
        choices=$("$program" --help | awk '/^  [a-z]/ { print $1 }')
    elif [ "$COMP_CWORD" = 2 ] && [ "$previous" = op ]; then
        choices=$("$program" --help | awk '/^  op / { print $2 }')
    elif [[ $word = -* ]]; then
        choices=$("$program" "${command[@]}" --help 2>/dev/null | grep -oE '^ +-[^ ]+' | tr , ' ')
    else
        case $previous in
        --device) choices='auto cpu cuda' ;;
        --precision) choices='high medium low' ;;
        --float-mode) choices='strict deterministic fast' ;;
        show | run | check | test)
            [ "${command[0]}" != op ] || choices=$("$program" op list 2>/dev/null | awk '{ print $1 }')
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _pragmatte pragmatte
