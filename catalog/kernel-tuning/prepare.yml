---
- name: Leave a setting from the host's former use, in the file that is read last
  ansible.builtin.lineinfile: {path: /etc/sysctl.conf, line: vm.swappiness = 80}

- name: Put it into effect
  ansible.builtin.command: sysctl --load
  changed_when: true
