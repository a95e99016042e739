---
- name: Destroy the lab
  aftermath.lab._stage:
    name: destroy
    labs: "{{ __aftermath_labs }}"
