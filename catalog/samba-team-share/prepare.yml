---
- name: Add the team
  hosts: files
  gather_facts: false
  tasks:
    - name: Make the accounts, their folder and the list of passwords
      ansible.builtin.script: files/team.sh
      changed_when: true

- name: Equip the desk
  hosts: desk
  gather_facts: false
  tasks:
    - name: Install an SMB client
      ansible.builtin.script: files/desk.sh
      changed_when: true
