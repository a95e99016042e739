---
- name: Check the input and claim a folder for the inventory
  aftermath.lab._stage:
    name: plan_lab
  register: __aftermath_planned
  tags: always
