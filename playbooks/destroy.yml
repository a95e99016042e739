---
- name: Destroy a lab
  # With --limit Ansible would skip this play and exit 0.
  hosts: "{{ undef('This playbook cannot run with --limit.') if ansible_limit is defined else 'localhost' }}"
  gather_facts: false
  tasks:
    - name: Find
      ansible.builtin.import_role: {name: aftermath.lab.destroy, tasks_from: find, rolespec_validate: false}
    - name: Destroy
      ansible.builtin.import_role: {name: aftermath.lab.destroy, rolespec_validate: false}
      vars: {__aftermath_labs: "{{ __aftermath_found.labs }}"}
