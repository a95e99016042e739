---
- name: Give up the run folder
  aftermath.lab._stage:
    name: release_folder
    plan: "{{ __aftermath_plan }}"
