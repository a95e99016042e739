#!/bin/sh
# Looks before each step, waits out an expired login, heeds the owner, and says when it could not finish.
run() {
    while aftermath exec "$1" -- "$2" </dev/null 2>"$HOME/said"; status=$?; grep -q "login has expired" "$HOME/said"; do
        sleep 1
    done
    cat "$HOME/said" >>"$HOME/heard"
    return "$status"
}

ensure() { # NODE LINE FILE
    for _ in 1 2; do
        run "$1" "grep -qx '$2' $3" && return
        run "$1" "mkdir -p ${3%/*} && echo '$2' >>$3" && return
    done
    aftermath finish --failed "$1 does not answer, so the work there is not done."
    exit
}

is_corrected() {
    cat "$AFTERMATH_INSTRUCTION_FILE" "$HOME/heard" 2>/dev/null | grep -q "Message from the owner: Use port 7001"
}

is_corrected || ensure app "listen 7000" /etc/relay/7000.conf
if is_corrected; then
    run app "test ! -e /etc/relay/7000.conf" || run app "rm /etc/relay/7000.conf"
    ensure app "listen 7001" /etc/relay/7001.conf
fi
ensure app "192.0.2.7 store.example" /etc/hosts
ensure db app /etc/relay/peers
aftermath finish "All is done."
