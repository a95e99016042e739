---
- name: Judge what the role left
  ansible.builtin.import_playbook: aftermath.lab.verify
  vars:
    aftermath_reboot: true
