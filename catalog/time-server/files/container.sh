#!/bin/sh
set -eu

systemd-detect-virt --quiet --container || exit 0

install -D -m 644 /dev/stdin /etc/systemd/system/chrony.service.d/container.conf <<'END'
# A container may not set the clock, and Debian 12's unit does not allow for that. With -x, chronyd only tracks it.
[Unit]
ConditionCapability=

[Service]
ExecStart=
ExecStart=!/usr/sbin/chronyd -x $DAEMON_OPTS
END
