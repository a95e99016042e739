---
# One trial. Bad input stops it at once; any later failure is noted and ends in the outcome `error`.
- name: Create the lab
  # With --limit Ansible would skip this play and exit 0.
  hosts: "{{ undef('This playbook cannot run with --limit.') if ansible_limit is defined else 'localhost' }}"
  gather_facts: false
  # Molecule's idempotence step would run the agent a second time.
  tags: molecule-idempotence-notest
  tasks:
    - name: Begin
      ansible.builtin.import_role: {name: aftermath.lab._trial, tasks_from: begin}

- name: Run the trial
  # Not aftermath_nodes, which a lab's inventory fills even when the first play has failed.
  hosts: "{{ groups['__aftermath_ready'] | default('!all', true) }}"
  gather_facts: false
  strategy: ansible.builtin.linear
  any_errors_fatal: true
  ignore_unreachable: true
  vars:
    # These outrank any host_vars file that happens to have a node's name.
    ansible_become: false
    ansible_connection: aftermath.lab.node
    ansible_host: "{{ inventory_hostname }}"
    ansible_command_timeout: 900
  tasks:
    - name: Examine
      ansible.builtin.import_role: {name: aftermath.lab._trial, tasks_from: examine}

- name: Give the verdict
  hosts: localhost
  gather_facts: false
  tags: molecule-idempotence-notest
  tasks:
    - name: Conclude
      ansible.builtin.import_role: {name: aftermath.lab._trial, tasks_from: conclude}
