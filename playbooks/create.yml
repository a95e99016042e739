---
- name: Create a lab
  # With --limit Ansible would skip this play and exit 0.
  hosts: "{{ undef('This playbook cannot run with --limit.') if ansible_limit is defined else 'localhost' }}"
  gather_facts: false
  vars:
    __aftermath_plan: "{{ __aftermath_planned.plan }}"
  tasks:
    - name: Plan
      ansible.builtin.import_role: {name: aftermath.lab.plan, tasks_from: lab, rolespec_validate: false}
    - name: Start the nodes
      block:
        - name: Build
          ansible.builtin.import_role: {name: aftermath.lab.image, rolespec_validate: false}
        - name: Create
          ansible.builtin.import_role: {name: aftermath.lab.lab, rolespec_validate: false}
        - name: Prepare
          ansible.builtin.import_role: {name: aftermath.lab.prepare, rolespec_validate: false}
        - name: Register
          ansible.builtin.import_role: {name: aftermath.lab.lab, tasks_from: hosts, rolespec_validate: false}
        - name: Keep
          ansible.builtin.import_role: {name: aftermath.lab.lab, tasks_from: keep, rolespec_validate: false}
      always:
        - name: Destroy a lab that is half made
          ansible.builtin.import_role: {name: aftermath.lab.destroy, rolespec_validate: false}
          vars: {__aftermath_labs: ["{{ __aftermath_lab.id }}"]}
          when: __aftermath_lab.id is defined and __aftermath_kept.inventory is not defined
        - name: Release
          ansible.builtin.import_role: {name: aftermath.lab.plan, tasks_from: release, rolespec_validate: false}
          when: __aftermath_kept.inventory is not defined
