---
- name: Give the laptop two keys
  hosts: laptop
  gather_facts: false
  tasks:
    - name: Make one for the leaver and one for the release pipeline
      ansible.builtin.shell: ssh-keygen -q -t ed25519 -N '' -C {{ item }} -f /root/{{ item }} && cat /root/{{ item }}.pub
      loop: [contractor, pipeline]
      register: made
      changed_when: true

- name: Let the leaver settle in
  hosts: node1
  gather_facts: false
  tasks:
    - name: Add the accounts, their rights and the job
      ansible.builtin.script:
        cmd: files/accounts.sh {{ hostvars['laptop']['made'].results | map(attribute='stdout') | map('quote') | join(' ') }}
      changed_when: true
