---
# Never booted by this project.
description: Alpine Linux 3.22, the cloud image with cloud-init.
url: https://dl-cdn.alpinelinux.org/alpine/v3.22/releases/cloud/nocloud_alpine-3.22.0-x86_64-bios-cloudinit-r0.qcow2
checksum: sha512:https://dl-cdn.alpinelinux.org/alpine/v3.22/releases/cloud/nocloud_alpine-3.22.0-x86_64-bios-cloudinit-r0.qcow2.sha512
become: doas
memory: 256
disk: 4
mirrors: [https://dl-cdn.alpinelinux.org/alpine]
# The proxy adds TLS, and the package manager still checks signatures.
script: sed -i 's|https://|http://|' /etc/apk/repositories
