---
description: Debian 12 as a router. It forwards, and FRR runs; the other daemons wait to be set up.
base: debian12
packages:
  - charon-systemd
  - conntrack
  - dnsmasq
  - frr
  - keepalived
  - libstrongswan-standard-plugins
  - strongswan-swanctl
  - tcpdump
  - wireguard-tools
script: |
  echo net.ipv4.ip_forward=1 >/etc/sysctl.d/50-router.conf
  systemctl disable dnsmasq.service keepalived.service strongswan.service
  # Otherwise networkd removes FRR's routes whenever a link comes back.
  mkdir -p /etc/systemd/networkd.conf.d
  printf '[Network]\nManageForeignRoutes=no\nManageForeignRoutingPolicyRules=no\n' >/etc/systemd/networkd.conf.d/router.conf
  # On a busy controller watchfrr would kill FRR's start after 20 s, before the saved configuration is loaded.
  echo 'watchfrr_options="--restart-timeout 600 --timeout 600"' >>/etc/frr/daemons
  mkdir -p /etc/systemd/system/frr.service.d
  printf '[Service]\nTimeoutSec=600\nWatchdogSec=600\n' >/etc/systemd/system/frr.service.d/patience.conf
