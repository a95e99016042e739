# shellcheck shell=sh disable=SC2154
# Lists files. The controller defines `is_mount`, `is_dead` and `holds_dead_mount`.

# A mount whose server is gone blocks whatever touches it, so it is touched from a process that nothing waits for.
answers() {
    df -P "$1" >/dev/null 2>&1 3>&- &
    toucher=$!
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        sleep 0.5 2>/dev/null || sleep 1
        kill -0 "$toucher" 2>/dev/null || { wait "$toucher"; return; }
    done
    kill -9 "$toucher"
    return 1
}

list() {
    if [ -n "$has_freebsd" ]; then
        limit 1800 find "$@" -xdev -exec stat -f '//%p %u %g %z %Fc %i %N //%Y //' {} +
    elif [ -n "$has_gnu_find" ]; then
        limit 1800 find "$@" -xdev -printf '%y %m %U %G %s %C@ %i %p\0%l\0'
    else
        list_with_ls "$@"
    fi
}

# ls spells plain names as they are. Any other is given ahead of its line, between NULs.
# shellcheck disable=SC2016
list_with_ls() {
    time_option=--full-time
    ls -d $time_option / >/dev/null 2>&1 || time_option=-e
    export TZ=UTC0
    # ls takes the root for an argument that is always there.
    limit 1800 find "$@" -xdev ! -path '*[! -~]*' ! -path '* -> *' -print0 | xargs -0 ls -ldnic $time_option /
    listed=$?
    limit 1800 find "$@" -xdev \( -path '*[! -~]*' -o -path '* -> *' \) -print0 2>/dev/null | xargs -0 sh -c '
        for path; do printf "\0%s\0" "$path"; readlink "$path"; printf "\0"; ls -ldnic "$0" "$path"; printf "\0"; done
        ' $time_option
    # Its times are whole seconds. From here on, any change gets a later one.
    sleep 1
    return $listed
}

# find examines a mount point even to pass it over, so the folders above a dead one are walked by the shell.
walk() {
    if ! holds_dead_mount "$1"; then
        list "$1"
        return
    fi
    list "$1" -maxdepth 0
    for entry in "${1%/}"/* "${1%/}"/.[!.]* "${1%/}"/..?*; do
        if is_dead "$entry"; then continue
        elif is_mount "$entry" && ! holds_dead_mount "$entry"; then list "$entry" -maxdepth 0
        elif [ -L "$entry" ] || [ -e "$entry" ]; then walk "$entry"
        fi
    done
}

# Nothing changes in a read-only snapshot, and there may be hundreds, each as large as the system.
walk_if_writable() { [ ! -w "$1" ] || walk "$1"; }
