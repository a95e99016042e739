#!/bin/sh
set -eu

[ "$(uname -n)" != printer ] || ip link set eth1 address 02:00:00:24:01:20
cat >/etc/systemd/network/10-office.network <<'END'
[Match]
Name=eth1

[Link]
ActivationPolicy=manual

[Network]
DHCP=ipv4

[DHCPv4]
ClientIdentifier=mac
END
networkctl reload
