---
# System packages that only the tests and linters need, each with a program or file that it provides.
__aftermath_setup_extra:
  shellcheck: shellcheck
  musl-tools: musl-gcc
  libc6-dev: /usr/include/stdio.h
  linux-libc-dev: /usr/include/linux/netlink.h
  bzip2: bzip2
  gnupg: gpg
  openssl: openssl
  ovmf: /usr/share/OVMF/OVMF_CODE_4M.fd
  tinyproxy-bin: tinyproxy
  wireguard-tools: wg
  libvirt-clients: virsh
  socat: socat
  xorriso: xorrisofs
  chromium: chromium
