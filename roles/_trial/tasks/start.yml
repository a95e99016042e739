---
- name: Build the images that are not cached
  aftermath.lab._provide_images:
    variables: "{{ __aftermath_variables }}"
    plan: "{{ __aftermath_plan }}"
  register: __aftermath_provided

- name: Create the lab
  aftermath.lab._create_lab:
    variables: "{{ __aftermath_variables }}"
    plan: "{{ __aftermath_plan }}"
    images: "{{ __aftermath_provided.images }}"
  register: __aftermath_created

- name: Prepare the nodes
  aftermath.lab._prepare:
    plan: "{{ __aftermath_plan }}"
    lab: "{{ __aftermath_lab }}"
    reuse_as: "{{ __aftermath_created.reuse_as | default(omit, true) }}"

- name: Add the nodes to the inventory
  ansible.builtin.add_host:
    name: "{{ item }}"
    groups: [aftermath_nodes, __aftermath_ready]
    aftermath_lab: "{{ __aftermath_lab }}"
    ansible_connection: aftermath.lab.node
    ansible_host: "{{ item }}"
    ansible_user: root
  loop: "{{ __aftermath_plan.spec.nodes | list }}"
