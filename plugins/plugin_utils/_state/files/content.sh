# shellcheck shell=sh disable=SC2154
# Reads files. The controller sets $candidates, $max_whole and $max_excerpt.

# tar stores a FIFO or a link that took a file's place without opening it.
archive() { limit 600 tar -cf - "$@" | head -c $((max_whole * 40)); }

whole() { [ -f "$1" ] && limit 60 head -c $((max_whole + 1)) "$1"; }

# Lines that may hold a secret, and enough after each for the body of a key.
sift() { grep -a -i -A 60 -E -e "$candidates" | head -c "$max_excerpt"; }

excerpt() { [ -f "$1" ] && limit 300 tail -c "+$2" "$1" | sift; }

opening() { [ -f "$1" ] && limit 60 head -c 4096 "$1"; }

digests() {
    if have sha256sum; then limit 1800 sha256sum "$@"
    else limit 1800 sha256 -r "$@" | sed 's/ /  /'
    fi
}
