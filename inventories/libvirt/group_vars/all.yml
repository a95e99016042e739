---
# Read by create.yml and destroy.yml, since it lies beside them.
libvirt_uri: "{{ lookup('ansible.builtin.env', 'LIBVIRT_DEFAULT_URI') or 'qemu:///system' }}"
libvirt_pool: default
# For each image that tasks name, a volume of that pool: a qcow2 cloud image with cloud-init.
libvirt_images:
  debian12: debian-12-genericcloud-amd64.qcow2
libvirt_disk_gib: 10
# All labs share this network, which leads to the hypervisor and nowhere else.
libvirt_management: 198.19.254
