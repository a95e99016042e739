"""A clone's clock is as old as its template. Setting it would make each of systemd's calendar timers due at once."""

HOLD = r"""[ -d /run/systemd/system ] || exit 0
set -- $(systemctl list-units --type=timer --state=active --no-legend --plain --full | awk '{ print $1 }')
[ $# -gt 0 ] || exit 0
set -- $(systemctl show -p Id -p NextElapseUSecRealtime -- "$@" |
    awk -v RS= '!/Realtime=0?(\n|$)/' | sed -n 's/^Id=//p')
[ $# -gt 0 ] || exit 0
printf '%s\n' "$@" >/run/aftermath-timers
systemctl stop -- "$@" || :
"""
"""Before the clock is set."""

RELEASE = """if [ -e /run/aftermath-timers ]; then
    touch -c /var/lib/systemd/timers/stamp-*
    systemctl start -- $(cat /run/aftermath-timers)
    rm /run/aftermath-timers
fi
"""
"""After it. A timer's stamp says when it last ran."""
