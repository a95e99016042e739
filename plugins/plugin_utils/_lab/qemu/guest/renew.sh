# In the clone of a saved node, which has a new /etc/machine-id. The journal keeps what was logged before.
set -eu
old=$1
read -r new </etc/machine-id
[ ! -f /var/lib/dbus/machine-id ] || [ -L /var/lib/dbus/machine-id ] || echo "$new" >/var/lib/dbus/machine-id
for journal in /var/log/journal /run/log/journal; do
    [ ! -d "$journal/$old" ] || mv "$journal/$old" "$journal/$new"
done
systemctl try-restart systemd-journald
