---
- name: Add the nodes to the inventory
  ansible.builtin.add_host:
    name: "{{ item }}"
    groups: [aftermath_nodes, __aftermath_ready]
    aftermath_lab: "{{ __aftermath_lab.id }}"
    ansible_connection: aftermath.lab.node
    ansible_host: "{{ item }}"
    ansible_user: root
  loop: "{{ __aftermath_plan.spec.nodes | list }}"
