---
# Never booted by this project.
description: AlmaLinux 9, the generic cloud image.
url: https://repo.almalinux.org/almalinux/9/cloud/x86_64/images/AlmaLinux-9-GenericCloud-latest.x86_64.qcow2
checksum: sha256:https://repo.almalinux.org/almalinux/9/cloud/x86_64/images/CHECKSUM
memory: 1536
