---
- name: Run the portal
  hosts: node1
  gather_facts: false
  tasks:
    - name: Start it with a certificate that is about to expire
      ansible.builtin.script: files/portal.sh
      changed_when: true
      register: portal

- name: Remember what the portal was
  hosts: client
  gather_facts: false
  tasks:
    - name: Keep the CA's certificate and the old one
      ansible.builtin.copy: {dest: /root/known.pem, content: "{{ hostvars['node1']['portal'].stdout }}", mode: "0644"}
