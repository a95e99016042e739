---
- name: Give the hosts their gateways
  hosts: office_hosts:depot_hosts
  gather_facts: false
  tasks:
    - name: Route the other site through the own router
      ansible.builtin.raw: ip route add 10.20.0.0/16 via {{ '10.20.1.1' if 'office_hosts' in group_names else '10.20.2.1' }}
      changed_when: true
