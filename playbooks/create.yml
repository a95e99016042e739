---
- name: Create a lab
  # With --limit Ansible would skip this play and exit 0.
  hosts: "{{ undef('This playbook cannot run with --limit.') if ansible_limit is defined else 'localhost' }}"
  gather_facts: false
  tasks:
    - name: Create
      ansible.builtin.import_role: {name: aftermath.lab._trial, tasks_from: create}
