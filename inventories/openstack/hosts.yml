---
# Labs of servers in an OpenStack project. The playbooks add the nodes.
all:
  hosts:
    localhost:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
