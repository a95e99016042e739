# shellcheck shell=sh disable=SC2154
# Reads files. The controller sets $candidates, $binary_candidates, $max_whole and $max_excerpt.

# tar stores a FIFO or a link that took a file's place without opening it.
archive() { limit 600 tar -cf - "$@" | head -c $((max_whole * 40)); }

whole() { [ -f "$1" ] && limit 60 head -c $((max_whole + 1)) "$1"; }

# Lines that may hold a secret, and enough after each for the body of a key.
sift() { grep -a -i -A 60 -E -e "$candidates" | head -c "$max_excerpt"; }

# A pipe would hide that the reader was cut off.
rest() { limit 300 tail -c "+$2" "$1" || echo "reading it failed or took too long" >&2; }

excerpt() { [ -f "$1" ] && rest "$@" | sift; }

binary_excerpt() {
    [ -f "$1" ] && rest "$@" | tr -cs '\11\40-\176' '\n' | grep -A 110 -E -e "$binary_candidates" | head -c "$max_excerpt"
}

# piece FILE OFFSET LENGTH
piece() { [ -f "$1" ] && if [ "$2" = 0 ]; then head -c "$3" "$1"; else tail -c "+$(($2 + 1))" "$1" | head -c "$3"; fi; }

large() { [ -f "$1" ] && limit 600 head -c "$2" "$1"; }

opening() { [ -f "$1" ] && limit 60 head -c 4096 "$1"; }

digests() {
    if have sha256sum; then limit 1800 sha256sum "$@"
    else limit 1800 sha256 -r "$@" | sed 's/ /  /'
    fi
}
