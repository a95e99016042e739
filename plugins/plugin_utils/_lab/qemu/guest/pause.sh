# Readies a started guest to be a template, and prints the units that each clone must start again.
set -eu
# These hold the node's identity, or would take a clone's jump in time for missed work.
units=$(systemctl list-units --state=active --plain --no-legend '*.timer' 'systemd-networkd.*' ssh.service cron.service |
    cut -d ' ' -f 1)
[ -z "$units" ] || systemctl stop $units
rm -f /var/lib/systemd/timers/stamp-*
# What is cached now is shared by all clones.
find / -xdev -printf '%s' >/dev/null
nft list tables >/dev/null 2>&1 || true
sync
echo $units
