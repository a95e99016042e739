---
- name: Put three accounts' work on a data disk
  ansible.builtin.script: files/projects.sh
  changed_when: true
