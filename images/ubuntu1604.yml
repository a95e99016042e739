---
# Never booted by this project.
description: Ubuntu 16.04, the server cloud image.
base: ubuntu2404
url: https://cloud-images.ubuntu.com/releases/xenial/release/ubuntu-16.04-server-cloudimg-amd64-disk1.img
checksum: sha256:https://cloud-images.ubuntu.com/releases/xenial/release/SHA256SUMS
memory: 512
