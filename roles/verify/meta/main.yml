---
galaxy_info:
  author: Aftermath contributors
  description: Judges what has changed on hosts since their baseline.
  license: GPL-3.0-or-later
  min_ansible_version: "2.18"
allow_duplicates: true
