---
- name: Record the hosts as they are
  ansible.builtin.import_playbook: aftermath.lab.baseline
