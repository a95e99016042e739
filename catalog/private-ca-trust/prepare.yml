---
- name: Serve the intranet
  hosts: intranet
  gather_facts: false
  tasks:
    - name: Start the real server and an impostor
      ansible.builtin.script: files/servers.sh
      changed_when: true
      register: servers

- name: Hand out the CA's certificate
  hosts: node1
  gather_facts: false
  tasks:
    - name: Make its folder
      ansible.builtin.file: {path: /srv/pki, state: directory, mode: "0755"}
    - name: Write it
      ansible.builtin.copy:
        dest: /srv/pki/corp-root.pem
        content: "{{ hostvars['intranet']['servers'].stdout }}"
        mode: "0644"
