---
- name: Find out which lab is meant
  aftermath.lab._stage:
    name: find_labs
    in_inventory: "{{ groups['aftermath_nodes'] | default([]) | map('extract', hostvars, 'aftermath_lab') | list }}"
  register: __aftermath_found
  tags: always
