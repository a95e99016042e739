---
- name: Keep records in the clear
  hosts: node1
  gather_facts: false
  tasks:
    - name: Spare the initramfs, from which a node does not boot
      ansible.builtin.raw: sed -i 's/^update_initramfs=.*/update_initramfs=no/' /etc/initramfs-tools/update-initramfs.conf
      changed_when: true
    - name: Write the records
      ansible.builtin.script: files/records.sh
      changed_when: true
