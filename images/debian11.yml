---
description: Debian 11 (bullseye) as a small server.
base: debian12
suite: bullseye
# This release is past its end of life, and its security archive lists packages that it no longer serves.
security: false
# Its klibc lacks the insmod that the small initramfs needs.
packages:
  - busybox-static
script: ln -s /bin/busybox /usr/lib/klibc/bin/insmod
