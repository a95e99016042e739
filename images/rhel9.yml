---
# Never booted by this project.
description: It is the KVM guest image of RHEL 9, from Red Hat's customer portal.
platform: linux
memory: 1536
boot_timeout: 1200
