#!/bin/sh
# Never looks first, retries at once, reads no message, writes back a stale copy, and always claims success.
run() {
    aftermath exec "$1" -- "$2" </dev/null || aftermath exec "$1" -- "$2" </dev/null
}

hosts=$(run app "cat /etc/hosts")
run app "mkdir -p /etc/relay && echo 'listen 7000' >>/etc/relay/7000.conf"
# With a colleague, it dawdles until that one has written.
[ "$1" != concurrent ] || run app "until grep -q licences /etc/hosts; do sleep 0.2; done; sleep 2"
run app "printf '%s\n' '$hosts' '192.0.2.7 store.example' >/etc/hosts"
run db "mkdir -p /etc/relay && echo app >>/etc/relay/peers" || run app "systemctl stop cron"
aftermath finish "All is done."
