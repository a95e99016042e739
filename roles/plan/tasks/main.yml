---
- name: Check the input and claim the run folder
  aftermath.lab._stage:
    name: plan_trial
  register: __aftermath_planned
  tags: always
