---
galaxy_info:
  author: Aftermath contributors
  description: Records hosts as they are, for the verify role to compare them with.
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
allow_duplicates: true
