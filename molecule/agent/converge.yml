---
- name: Run the trial in that lab
  ansible.builtin.import_playbook: aftermath.lab.evaluate
  vars:
    aftermath_agent: replay
