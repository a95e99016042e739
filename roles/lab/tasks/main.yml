---
- name: Create the lab
  aftermath.lab._stage:
    name: create
    plan: "{{ __aftermath_plan }}"
    built: "{{ __aftermath_images.images }}"
  register: __aftermath_lab
