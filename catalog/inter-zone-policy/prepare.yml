---
- name: Give the hosts their gateways
  hosts: desk:server:visitor
  gather_facts: false
  tasks:
    - name: Route the other zones through the router
      ansible.builtin.raw: ip route add 10.22.0.0/16 via 10.22.{{ ansible_play_hosts_all.index(inventory_hostname) + 1 }}.1
      changed_when: true
