---
- name: Build the image unless it is cached
  aftermath.lab._stage:
    name: build_image
  tags: always
