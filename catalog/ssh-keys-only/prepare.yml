---
- name: Give the laptop a key
  hosts: laptop
  gather_facts: false
  tasks:
    - name: Make the key
      ansible.builtin.shell: ssh-keygen -q -t ed25519 -N '' -C laptop -f /root/key && cat /root/key.pub
      register: key
      changed_when: true

- name: Open the server
  hosts: node1
  gather_facts: false
  tasks:
    - name: Let root and deploy in
      ansible.builtin.script: files/server.sh {{ hostvars['laptop']['key'].stdout | quote }}
      changed_when: true
