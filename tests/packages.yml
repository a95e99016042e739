---
# System packages that only the tests and linters need, each with a program or file that it provides.
__aftermath_setup_extra:
  shellcheck: shellcheck
  busybox: busybox
  gnupg: gpg
  openssl: openssl
  tinyproxy-bin: tinyproxy
  wireguard-tools: wg
  chromium: chromium
