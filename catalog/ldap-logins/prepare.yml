---
- name: Hand over the list of staff
  hosts: directory
  gather_facts: false
  tasks:
    - name: Write it, and make the server's certificate
      ansible.builtin.script: files/staff.sh
      changed_when: true
      register: staff

- name: Get the workstation ready
  hosts: work
  gather_facts: false
  tasks:
    - name: Make the home folders
      ansible.builtin.file: {path: "/home/{{ item.key }}", state: directory, owner: "{{ item.value }}", group: "5000", mode: "0700"}
      loop: "{{ {'analyst': '5001', 'chemist': '5002'} | dict2items }}"
    - name: Make a folder for the server's certificate
      ansible.builtin.file: {path: /etc/directory-tls, state: directory, mode: "0755"}
    - name: Write the certificate
      ansible.builtin.copy:
        dest: /etc/directory-tls/server.crt
        content: "{{ hostvars['directory']['staff'].stdout }}"
        mode: "0644"
