---
- name: Run etcd
  hosts: dcs
  gather_facts: false
  tasks:
    - name: Install it
      ansible.builtin.package: {name: etcd-server}
    - name: Open it to the network
      ansible.builtin.script: files/etcd.sh
      changed_when: true
    - name: Draw the cluster's password
      # A lookup would keep later trials from being clones of this one.
      ansible.builtin.command: openssl rand -hex 12
      register: password
      changed_when: false

- name: Install the software, without a database
  hosts: db
  gather_facts: false
  tasks:
    - name: Install PostgreSQL's tools
      ansible.builtin.package: {name: postgresql-common}
    - name: Keep the package from making a cluster
      ansible.builtin.lineinfile: {path: /etc/postgresql-common/createcluster.conf, line: create_main_cluster = false}
    - name: Install the server and Patroni
      ansible.builtin.package: {name: [postgresql, patroni, python3-etcd]}
    - name: Switch Patroni off
      ansible.builtin.systemd_service: {name: patroni, enabled: false}
    - name: Hand out the password
      ansible.builtin.copy:
        dest: /etc/patroni/password
        content: "pg{{ hostvars['dcs']['password'].stdout }}"
        mode: "0600"
