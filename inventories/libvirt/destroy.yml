---
# It goes by the lab's id in the names, so it also finds what a create.yml that was cut short has left.
- name: Destroy a lab's guests
  hosts: localhost
  gather_facts: false
  vars:
    virsh: [virsh, --quiet, --connect, "{{ libvirt_uri }}"]
    kinds:
      - {list: [list, --name], remove: [destroy]}
      - {list: [net-list, --name], remove: [net-destroy]}
      - {list: [vol-list, "{{ libvirt_pool }}"], remove: [vol-delete, --pool, "{{ libvirt_pool }}"]}
  tasks:
    - name: List the guests, networks and volumes
      ansible.builtin.command:
        argv: "{{ virsh + item.list }}"
      loop: "{{ kinds }}"
      register: listed
      changed_when: false

    - name: Remove those of the lab
      ansible.builtin.command:
        argv: "{{ virsh + item.0.item.remove + [item.1.split()[0]] }}"
      loop: "{{ listed.results | subelements('stdout_lines') }}"
      loop_control: {label: "{{ item.1 }}"}
      when: item.1.strip().startswith('aftermath-' ~ aftermath_lab ~ '-')
      changed_when: true
