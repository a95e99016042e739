---
argument_specs:
  main:
    short_description: Install the system packages that labs need
    description:
      - Installs QEMU and the tools that build images, on Debian and its derivatives. Elsewhere it names what imported disks and containers need.
      - Does nothing, and needs no privileges, when nothing is missing.
    author: Aftermath contributors
    options: {}
