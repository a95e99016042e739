---
- name: Install etcd
  hosts: all
  gather_facts: false
  tasks:
    - name: Install the server and its client
      ansible.builtin.package: {name: [etcd-server, etcd-client], policy_rc_d: 101}
    - name: Switch it off
      ansible.builtin.systemd_service: {name: etcd, enabled: false}

- name: Run the cluster without its third member
  hosts: members
  gather_facts: false
  tasks:
    - name: Start a member, and store a key
      ansible.builtin.script: files/member.sh
      changed_when: true
