---
- name: Create a lab of one node
  ansible.builtin.import_playbook: aftermath.lab.create
