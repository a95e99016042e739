---
# Never booted by this project.
description: Ubuntu 24.04, the server cloud image.
url: https://cloud-images.ubuntu.com/releases/noble/release/ubuntu-24.04-server-cloudimg-amd64.img
checksum: sha256:https://cloud-images.ubuntu.com/releases/noble/release/SHA256SUMS
memory: 1024
disk: 8
mirrors: [http://archive.ubuntu.com/ubuntu, http://security.ubuntu.com/ubuntu]
