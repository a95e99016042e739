---
- name: Install two packages from a local repository
  hosts: node1
  gather_facts: false
  tasks:
    - name: Offer a newer version of each
      ansible.builtin.script: files/repository.sh
      changed_when: true
