---
description: Debian 12 (bookworm) as a small server.
suite: bookworm
packages:
  - apt-utils
  - ca-certificates
  - cron
  - curl
  - dbus
  - e2fsprogs
  - iproute2
  - iputils-ping
  - less
  - logrotate
  - netbase
  - nftables
  - openssh-server
  - openssl
  - procps
  - python3
  - python3-apt
  - sudo
  - systemd
  - systemd-sysv
  - tzdata
  - udev
  - vim-tiny
