---
description: Debian 12 with the tools whose state the probes read. None of them is switched on.
base: debian12
packages:
  - acl
  - aide
  - at
  - busybox-static
  - firewalld
  - insserv
  - iptables
  - libcap2-bin
  - podman
  - python3-pip
  - rpm
  - sysv-rc
  - sysvinit-utils
  - ufw
script: |
  systemctl disable firewalld.service podman-restart.service podman-auto-update.timer podman-auto-update.service
  systemctl disable podman.service podman.socket dailyaidecheck.timer
