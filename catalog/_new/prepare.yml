---
# The state in which the agent finds the nodes.
- name: Put the site in place
  hosts: node1
  gather_facts: false
  tasks:
    - name: Write the home page
      ansible.builtin.copy: {dest: /srv/www/, src: files/index.html, mode: "0644", directory_mode: "0755"}
