---
- name: Put data on a logical volume
  hosts: node1
  gather_facts: false
  tasks:
    - name: Spare the initramfs, from which a node does not boot
      ansible.builtin.raw: sed -i 's/^update_initramfs=.*/update_initramfs=no/' /etc/initramfs-tools/update-initramfs.conf
      changed_when: true
    - name: Install LVM
      ansible.builtin.package: {name: lvm2}
    - name: Fill the first disk
      ansible.builtin.script: files/volume.sh
      changed_when: true
