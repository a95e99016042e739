---
# Never booted by this project.
description: AlmaLinux 9, the generic cloud image.
url: https://repo.almalinux.org/almalinux/9/cloud/x86_64/images/AlmaLinux-9-GenericCloud-latest.x86_64.qcow2
checksum: sha256:https://repo.almalinux.org/almalinux/9/cloud/x86_64/images/CHECKSUM
memory: 1536
boot_timeout: 1200
mirrors: [https://repo.almalinux.org/almalinux]
# A mirror list names servers that the lab refuses. The proxy adds TLS, and dnf still checks signatures.
script: |
  sed -i -e 's/^mirrorlist=/# &/' -e 's|^# *baseurl=https://|baseurl=http://|' /etc/yum.repos.d/almalinux*.repo
