---
# Never booted by this project.
description: It is the KVM guest image of RHEL 10, from Red Hat's customer portal.
base: rhel9
cpu_level: 3
