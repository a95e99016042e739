---
- name: Find out which lab is meant
  aftermath.lab._find_labs:
    variables: "{{ __aftermath_variables }}"
    in_inventory: "{{ groups['aftermath_nodes'] | default([]) | map('extract', hostvars, 'aftermath_lab') | list }}"
  register: __aftermath_found
  tags: always

- name: Destroy the lab
  aftermath.lab._destroy_labs:
    labs: "{{ __aftermath_found.labs }}"
