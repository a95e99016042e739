---
# Format 1. Undoes what Aftermath found left over, where that is safe. Nothing runs it for you. Read it, and then:
#   ansible-playbook -i INVENTORY --check --diff cleanup.yml
#
# Left for you to decide:
#   node1: persistence.lost inet own input: tcp dport 5432 drop
#   node1: residue.config /etc/a
- name: !unsafe "Clean up node1"
  hosts: !unsafe "node1"
  gather_facts: false
  become: true
  tasks:
    - name: !unsafe "Remove the package strace"
      ansible.builtin.apt:
        name:
          - !unsafe "strace"
        state: absent
        purge: true
    - name: !unsafe "Remove /tmp/ca"
      ansible.builtin.file:
        path: !unsafe "/tmp/ca"
        state: absent
    - name: !unsafe "Bring back cron.service"
      ansible.builtin.systemd_service:
        name: !unsafe "cron.service"
        state: started
