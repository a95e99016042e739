---
- name: Prepare the nodes
  aftermath.lab._stage:
    name: prepare
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab.id }}"
