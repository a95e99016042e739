---
- name: Give the hosts their gateways
  hosts: desk:lathe
  gather_facts: false
  tasks:
    - name: Route the other VLAN through the router
      ansible.builtin.raw: ip route add 10.23.0.0/16 via 10.23.{{ 10 if inventory_hostname == 'desk' else 20 }}.1
      changed_when: true
