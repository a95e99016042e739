---
- name: Create the task's lab
  ansible.builtin.import_playbook: aftermath.lab.create
  vars:
    aftermath_task: kernel-network-hardening
