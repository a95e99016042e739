---
- name: Fill the mailboxes
  hosts: node1
  gather_facts: false
  tasks:
    - name: Add the accounts, their mail and a certificate
      ansible.builtin.script: files/mailboxes.sh
      changed_when: true
      register: mailboxes

- name: Let the laptop know the server
  hosts: laptop
  gather_facts: false
  tasks:
    - name: Keep its certificate
      ansible.builtin.copy: {dest: /root/known.pem, content: "{{ hostvars['node1']['mailboxes'].stdout }}", mode: "0644"}
