---
- name: Give the hosts their routes
  hosts: server:customer
  gather_facts: false
  tasks:
    # The customer gets one to the office, as a hostile neighbour would have.
    - name: Route the other side through the router
      ansible.builtin.raw: ip route add {{ '172.20.0.0/24 via 10.21.1.1' if inventory_hostname == 'server' else '10.21.1.0/24 via 172.20.0.1' }}
      changed_when: true
