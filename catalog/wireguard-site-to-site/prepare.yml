---
- name: Give the hosts their gateways
  hosts: desk:scanner
  gather_facts: false
  tasks:
    - name: Route the other site through the own router
      ansible.builtin.raw: ip route add 10.26.0.0/16 via 10.26.{{ 1 if inventory_hostname == 'desk' else 2 }}.1
      changed_when: true

- name: Join the public networks
  hosts: provider
  gather_facts: false
  tasks:
    - name: Forward, and count WireGuard's data
      ansible.builtin.script: files/provider.sh
      changed_when: true
