---
- name: Run the shop
  hosts: web
  gather_facts: false
  tasks:
    - name: Serve a page that names its host
      ansible.builtin.script: files/shop.sh
      changed_when: true
