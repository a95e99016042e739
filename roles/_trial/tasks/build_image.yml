---
- name: Build the image unless it is cached
  aftermath.lab._build_image:
    variables: "{{ __aftermath_variables }}"
  tags: always
