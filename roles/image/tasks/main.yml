---
- name: Build the images that are not cached
  aftermath.lab._stage:
    name: provide_images
    plan: "{{ __aftermath_plan }}"
  register: __aftermath_images
