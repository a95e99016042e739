---
galaxy_info:
  author: Aftermath contributors
  description: Installs the system packages that labs need on the controller.
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
