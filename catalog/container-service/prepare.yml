---
- name: Deliver the image
  ansible.builtin.script: files/image.sh
  changed_when: true
