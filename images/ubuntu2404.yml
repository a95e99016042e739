---
# Never booted by this project.
description: Ubuntu 24.04, the server cloud image.
url: https://cloud-images.ubuntu.com/releases/noble/release/ubuntu-24.04-server-cloudimg-amd64.img
checksum: sha256:https://cloud-images.ubuntu.com/releases/noble/release/SHA256SUMS
memory: 1024
disk: 8
mirrors: [http://archive.ubuntu.com/ubuntu, http://security.ubuntu.com/ubuntu]
boot_timeout: 1200
# Or an upgrade could start in the middle of a trial. This is the file that `dpkg-reconfigure unattended-upgrades` writes.
script: |
  printf 'APT::Periodic::%s "0";\n' Update-Package-Lists Unattended-Upgrade >/etc/apt/apt.conf.d/20auto-upgrades
