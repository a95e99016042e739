# shellcheck shell=sh disable=SC2154
# Opens every script sent to a node. The controller sets $marker, which no content can guess.

LC_ALL=C
# The system's own programs come first, so that a wrapper in /usr/local cannot answer for them.
PATH=/usr/sbin:/usr/bin:/sbin:/bin:/usr/local/sbin:/usr/local/bin
export LC_ALL PATH
unset CDPATH ENV GREP_OPTIONS TAR_OPTIONS POSIXLY_CORRECT
cd / || exit

have() { command -v "$1" >/dev/null 2>&1; }

# ask NAME COMMAND...: frame the command's output, status and errors.
ask() {
    printf '\n%s %s\n' "$marker" "$1"
    shift
    { errors=$("$@" 2>&1 >&3); status=$?; } 3>&1
    printf '\n%s %s\n%s' "$marker" "$status" "$errors"
}

# tell NAME TEXT: frame text that needed no process.
tell() { printf '\n%s %s\n%s\n%s 0\n' "$marker" "$1" "$2" "$marker"; }

# limit SECONDS PROGRAM...: for programs that can hang.
limit() {
    if [ -n "$has_timeout" ]; then
        timeout -s KILL "$@"
        return
    fi
    seconds=$1
    shift
    "$@" &
    child=$!
    # The timer ends with the program, or the next look would find it among the node's processes.
    (
        trap '[ "$!" = "$child" ] || kill -9 "$!"; wait; exit' TERM
        sleep "$seconds" &
        wait "$!" && kill -9 "$child"
    ) >/dev/null 2>&1 3>&- &
    timer=$!
    wait "$child"
    ended=$?
    { kill "$timer"; wait "$timer"; } 2>/dev/null
    return "$ended"
}

# lines FILE...: each line behind its file's name. Missing files are passed over.
lines() { grep -s '' "$@" /dev/null; [ $? -le 2 ]; }

encode() {
    if have base64; then echo "$marker base64"; base64
    elif have openssl; then echo "$marker base64"; openssl base64
    elif have od; then echo "$marker hex"; od -An -v -tx1
    else echo "$marker hex"; hexdump -v -e '64/1 "%02x" "\n"'
    fi
    echo "$marker end"
}
