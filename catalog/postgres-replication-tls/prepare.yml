---
- name: Install the servers
  hosts: all
  gather_facts: false
  tasks:
    - name: Install PostgreSQL
      ansible.builtin.package: {name: postgresql}

- name: Take orders
  hosts: db1
  gather_facts: false
  tasks:
    - name: Make the table
      ansible.builtin.command:
        argv: [runuser, -u, postgres, --, psql, -c, "create table orders as select 'first' as item"]
        chdir: /
      changed_when: true
