---
- name: Give the hosts their gateways
  hosts: desk:server
  gather_facts: false
  tasks:
    - name: Route the other network through the shared address
      ansible.builtin.raw: ip route add 10.25.0.0/16 via 10.25.{{ 1 if inventory_hostname == 'desk' else 2 }}.1
      changed_when: true
