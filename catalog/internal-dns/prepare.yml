---
- name: Point a host at the future server
  hosts: newcomer
  gather_facts: false
  tasks:
    - name: Write its resolver's settings
      ansible.builtin.copy:
        dest: /etc/resolv.conf
        content: "nameserver 10.10.1.53\noptions timeout:2\n"
        mode: "0644"
