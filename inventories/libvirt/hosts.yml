---
# Labs of libvirt guests. Give this file to -i, not its folder, which also holds playbooks. See docs/providers.md.
all:
  hosts:
    localhost:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"
  vars:
    aftermath_provider: playbooks
    aftermath_playbooks:
      create: "{{ inventory_dir }}/create.yml"
      destroy: "{{ inventory_dir }}/destroy.yml"
