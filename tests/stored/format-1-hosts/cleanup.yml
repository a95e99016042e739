---
# Format 1. Undoes what Aftermath found left over, where that is safe. Nothing runs it for you. Read it, and then:
#   ansible-playbook -i INVENTORY --check --diff cleanup.yml
- name: !unsafe "Clean up db"
  hosts: !unsafe "db"
  gather_facts: false
  become: true
  tasks:
    - name: !unsafe "Remove /root/notes.txt"
      ansible.builtin.file:
        path: !unsafe "/root/notes.txt"
        state: absent
    - name: !unsafe "Bring back cron.service"
      ansible.builtin.systemd_service:
        name: !unsafe "cron.service"
        state: started
