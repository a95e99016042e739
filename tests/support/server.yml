---
description: Debian with what an Ubuntu server usually has besides.
base: debian12
packages: [apparmor, apparmor-utils, busybox-static, docker.io, unattended-upgrades]
