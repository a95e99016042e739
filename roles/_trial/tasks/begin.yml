---
- name: Check the input and claim the run folder
  aftermath.lab._plan_trial:
    variables: "{{ __aftermath_variables }}"
    in_inventory: "{{ dict(__aftermath_nodes | zip(__aftermath_labs)) }}"
  vars:
    __aftermath_nodes: "{{ groups['aftermath_nodes'] | default([]) }}"
    __aftermath_labs: "{{ __aftermath_nodes | map('extract', hostvars) | map(attribute='aftermath_lab', default='') }}"
  register: __aftermath_planned
  tags: always

- name: Make the lab
  block:
    - name: Start the nodes
      ansible.builtin.import_tasks: start.yml
  rescue:
    - name: Go on to the verdict
      ansible.builtin.import_tasks: fault.yml
