---
- name: Create a lab's guests
  hosts: localhost
  gather_facts: false
  vars:
    prefix: aftermath-{{ aftermath_lab }}
    virsh: [virsh, --quiet, --connect, "{{ libvirt_uri }}"]
    known_hosts: UserKnownHostsFile="{{ aftermath_lab_dir }}/known_hosts"
  tasks:
    - name: Refuse an image that has no volume
      ansible.builtin.assert:
        that: aftermath_nodes[item].image in libvirt_images
        fail_msg: Add {{ aftermath_nodes[item].image }} to libvirt_images.
      loop: "{{ aftermath_nodes | list }}"

    - name: Create the management network, unless another lab has
      ansible.builtin.command:
        argv: "{{ virsh + ['net-create', '/dev/stdin'] }}"
        stdin: "{{ lookup('ansible.builtin.template', 'management.xml.j2') }}"
      register: management
      changed_when: management.rc == 0
      failed_when: management.rc != 0 and 'already' not in management.stderr

    - name: Create the task's networks
      ansible.builtin.command:
        argv: "{{ virsh + ['net-create', '/dev/stdin'] }}"
        stdin: <network ipv6="yes"><name>{{ prefix }}-{{ item }}</name><bridge stp="off"/></network>
      loop: "{{ aftermath_networks | list }}"
      changed_when: true

    - name: Find out whether there is KVM
      ansible.builtin.command:
        argv: "{{ virsh + ['domcapabilities', '--virttype', 'kvm'] }}"
      register: kvm
      changed_when: false
      failed_when: false

    - name: Start each guest
      ansible.builtin.include_tasks: guest.yml
      loop: "{{ aftermath_nodes | list }}"
      loop_control: {loop_var: node_name}

    - name: Wait for their addresses
      ansible.builtin.command:
        argv: "{{ virsh + ['domifaddr', prefix ~ '-' ~ item] }}"
      loop: "{{ aftermath_nodes | list }}"
      register: leases
      until: "'ipv4' in leases.stdout"
      retries: 120
      delay: 5
      changed_when: false

    - name: Add them to the inventory
      ansible.builtin.add_host:
        name: "{{ item.item }}"
        ansible_host: "{{ item.stdout | regex_search('[0-9.]+(?=/)') }}"
        ansible_user: lab
        ansible_become: true
        ansible_ssh_private_key_file: "{{ aftermath_private_key_file }}"
        ansible_ssh_extra_args: -o IdentitiesOnly=yes -o StrictHostKeyChecking=accept-new -o {{ known_hosts | quote }}
      loop: "{{ leases.results }}"
      loop_control: {label: "{{ item.item }}"}
