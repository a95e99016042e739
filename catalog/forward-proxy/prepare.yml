---
- name: Stand in for the web
  hosts: outside
  gather_facts: false
  tasks:
    - name: Answer to any name, with and without TLS
      ansible.builtin.script: files/sites.sh
      changed_when: true

- name: Stand in for DNS
  hosts: proxy
  gather_facts: false
  tasks:
    - name: Give the sites their address
      ansible.builtin.lineinfile:
        path: /etc/hosts
        line: 10.10.1.80 packages.example.com docs.example.com paste.example.com docs.example.com.example.net
        unsafe_writes: true  # a container's hosts file may be a mount
