# shellcheck shell=sh disable=SC2154
# Lists files. The controller defines `is_mount` and `holds_dead_mount`.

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
    limit 1800 find "$@" -xdev -printf '%y %m %U %G %s %C@ %i %p\0%l\0'
}

# find examines a mount point even to pass it over, so the folders above a dead one are walked by the shell.
walk() {
    if ! holds_dead_mount "$1"; then
        list "$1"
        return
    fi
    list "$1" -maxdepth 0
    for entry in "${1%/}"/* "${1%/}"/.[!.]* "${1%/}"/..?*; do
        is_mount "$entry" && continue
        if [ -L "$entry" ] || [ -e "$entry" ]; then walk "$entry"; fi
    done
}
