---
- name: Stand in for the provider
  hosts: provider
  gather_facts: false
  tasks:
    - name: Take mail after a login over TLS
      ansible.builtin.script: files/provider.sh
      changed_when: true

- name: Let mail pile up
  hosts: node1
  gather_facts: false
  tasks:
    - name: Queue five messages behind a password change that was left half done
      ansible.builtin.script: files/queue.sh
      changed_when: true
