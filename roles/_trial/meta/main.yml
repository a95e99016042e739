---
galaxy_info:
  author: Aftermath contributors
  description: The stages of a trial. Private; use the playbooks.
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
