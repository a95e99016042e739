---
# Runs from a checkout, because Ansible finds the collection in collections/ beside this file.
- name: Evaluate an agent on a task
  ansible.builtin.import_playbook: aftermath.lab.evaluate
