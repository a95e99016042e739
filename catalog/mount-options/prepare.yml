---
- name: Leave somebody's work in /var/tmp
  ansible.builtin.copy: {dest: /var/tmp/import.state, content: "row 48211\n", mode: "0644"}
