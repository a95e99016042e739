---
- name: Give the partners a key
  hosts: partners
  gather_facts: false
  tasks:
    - name: Make one for each
      ansible.builtin.shell: ssh-keygen -q -t ed25519 -N '' -C {{ item }} -f /root/{{ item }} && cat /root/{{ item }}.pub
      loop: [freight, catering]
      register: made
      changed_when: true

- name: Run the drop
  hosts: node1
  gather_facts: false
  tasks:
    - name: Set it up for both, and break it for one
      ansible.builtin.script:
        cmd: files/drop.sh {{ hostvars['partners']['made'].results | map(attribute='stdout') | map('quote') | join(' ') }}
      changed_when: true
