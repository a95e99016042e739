# Stops what would take a clone's jump in time for missed work, and prints the units to start again.
set -eu
units=
for unit in $(systemctl list-units --state=active --plain --no-legend '*.timer' cron.service | cut -d ' ' -f 1); do
    # A transient unit could not be started again.
    [ -e "/run/systemd/transient/$unit" ] || units="$units $unit"
done
echo $units
[ -z "$units" ] || systemctl stop $units
rm -f /var/lib/systemd/timers/stamp-*
