# shellcheck shell=sh
# Waits on a node that has just started. The controller adds a call of await_port for each port, and then of finish.
waited=0

# await_port UNIT PORT, with the port as /proc spells it
await_port() {
    until grep -qsE ":$2 [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6; do
        [ $waited -lt 60 ] && systemctl --quiet is-active -- "$1" </dev/null || return 0
        sleep 1
        waited=$((waited + 1))
    done
    echo "back $2"
}

# A member of a cluster listens a moment before it has caught up.
finish() { [ $waited = 0 ] || sleep 5; }
