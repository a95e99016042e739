---
- name: Check the input  # noqa: run-once[task]
  aftermath.lab._stage:
    name: plan_hosts
    verifying: "{{ __aftermath_verifying }}"
    hosts: "{{ ansible_play_hosts }}"
    wanted: "{{ query('aftermath.lab._hosts', __aftermath_pattern) | intersect(ansible_play_hosts) }}"
    sources: "{{ ansible_inventory_sources | default([]) }}"
  register: __aftermath_planned
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}

- name: Check each host's own settings
  aftermath.lab._stage:
    name: read_host
    inspection: "{{ __aftermath_plan }}"
    host: "{{ inventory_hostname }}"
  register: __aftermath_host
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}

- name: Ready the run folder  # noqa: run-once[task]
  aftermath.lab._stage:
    name: open_run
    inspection: "{{ __aftermath_plan }}"
    verifying: "{{ __aftermath_verifying }}"
    nodes: "{{ __aftermath_plan.hosts | map('extract', hostvars, ['__aftermath_host', 'node']) | list }}"
  run_once: true
  delegate_to: localhost
  vars: {ansible_connection: local, ansible_become: false}
