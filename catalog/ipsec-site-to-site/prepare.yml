---
- name: Give the hosts their gateways
  hosts: desk:scanner
  gather_facts: false
  tasks:
    - name: Route the other site through the own router
      ansible.builtin.raw: ip route add 10.27.0.0/16 via 10.27.{{ 1 if inventory_hostname == 'desk' else 2 }}.1
      changed_when: true

- name: Join the public networks
  hosts: provider
  gather_facts: false
  tasks:
    - name: Forward, and count what is encrypted and what is not
      ansible.builtin.script: files/provider.sh
      changed_when: true
