---
- name: Apply the hop limit
  ansible.builtin.command: sysctl --load /etc/sysctl.d/60-edge.conf
  changed_when: true
