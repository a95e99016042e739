---
- name: Put the site in place
  hosts: web
  gather_facts: false
  tasks:
    - name: Write the home page
      ansible.builtin.copy: {dest: /srv/www/, src: files/index.html, mode: "0644", directory_mode: "0755"}
