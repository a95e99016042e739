---
- name: Run an open Redis
  hosts: store
  gather_facts: false
  tasks:
    - name: Install it, and fill it with baskets
      ansible.builtin.script: files/redis.sh
      changed_when: true

- name: Run the shop
  hosts: web
  gather_facts: false
  tasks:
    - name: Start it without a password
      ansible.builtin.script: files/shop.sh
      changed_when: true
