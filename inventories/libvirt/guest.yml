---
- name: Create {{ node_name }}
  vars:
    node: "{{ aftermath_nodes[node_name] }}"
    guest: "{{ prefix }}-{{ node_name }}"
    seed: "{{ aftermath_lab_dir }}/{{ node_name }}"
    new_volume: "{{ virsh + ['vol-create-as', libvirt_pool] }}"
    # One for the management network, and one for each of the task's.
    macs: >-
      {{ range(node.networks | length + 1) | map('regex_replace', '^', guest) | map('hash', 'sha256')
         | map('regex_replace', '^(..)(..)(..)(..).*', '52:54:\1:\2:\3:\4') | list }}
  block:
    - name: Make a folder for cloud-init's files
      ansible.builtin.file: {path: "{{ seed }}", state: directory, mode: "0700"}

    - name: Write them
      ansible.builtin.template: {src: "{{ item }}.j2", dest: "{{ seed }}/{{ item }}", mode: "0600"}
      loop: [meta-data, user-data, network-config]

    - name: Pack them
      ansible.builtin.command:
        argv: [xorrisofs, -quiet, -volid, cidata, -joliet, -rock, -output, "{{ seed }}.iso", "{{ seed }}"]
        creates: "{{ seed }}.iso"

    - name: Create the volumes
      ansible.builtin.command:
        argv: "{{ new_volume + item }}"
      loop:
        - ["{{ guest }}.seed", 1M, --format, raw]
        - ["{{ guest }}.root", "{{ libvirt_disk_gib }}G", --format, qcow2,
           --backing-vol, "{{ libvirt_images[node.image] }}", --backing-vol-format, qcow2]
      changed_when: true

    - name: Create the empty disks that the task asks for
      ansible.builtin.command:
        argv: "{{ new_volume + [guest ~ '.disk' ~ number, item ~ 'G', '--format', 'qcow2'] }}"
      loop: "{{ node.disks }}"
      loop_control: {index_var: number}
      changed_when: true

    - name: Upload cloud-init's files
      ansible.builtin.command:
        argv: "{{ virsh + ['vol-upload', '--pool', libvirt_pool, guest ~ '.seed', seed ~ '.iso'] }}"
      changed_when: true

    - name: Start the guest
      ansible.builtin.command:
        argv: "{{ virsh + ['create', '/dev/stdin'] }}"
        stdin: "{{ lookup('ansible.builtin.template', 'domain.xml.j2') }}"
      changed_when: true
