---
- name: Unpack the new version
  hosts: node1
  gather_facts: false
  tasks:
    - name: Run the old one
      ansible.builtin.script: files/status.sh
      changed_when: true
    - name: Write the notes
      ansible.builtin.copy: {dest: /opt/status/3.1/, src: files/UPGRADING.txt, mode: "0644"}
