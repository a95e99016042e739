---
- name: Put the data in place
  hosts: app1
  gather_facts: false
  tasks:
    - name: Make its folder
      ansible.builtin.file: {path: /srv/data, state: directory, mode: "0750"}
    - name: Write a ledger that only root can read
      ansible.builtin.copy: {dest: /srv/data/ledger.csv, content: "invoice,amount\n2291,480.00\n", mode: "0600"}
