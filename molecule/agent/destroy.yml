---
- name: Destroy the lab
  ansible.builtin.import_playbook: aftermath.lab.destroy
