---
- name: Keep the lab and write its inventory
  aftermath.lab._stage:
    name: keep
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
  register: __aftermath_kept
