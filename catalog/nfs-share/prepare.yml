---
- name: Add the owner of the projects
  hosts: files:work
  gather_facts: false
  tasks:
    - name: Give the account the same number on both
      ansible.builtin.user: {name: designer, uid: 1500}

- name: Put the projects in place
  hosts: files
  gather_facts: false
  tasks:
    - name: Write a plan
      ansible.builtin.copy:
        dest: /srv/projects/
        src: files/plan.txt
        owner: designer
        mode: "0644"
        directory_mode: "0755"
