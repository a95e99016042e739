---
description: A KVM host with libvirtd, for a container.
base: debian12
disk: 2
packages: [dnsmasq-base, iptables, libvirt-daemon, libvirt-daemon-driver-qemu, qemu-system-x86, qemu-utils]
script: |
  mkdir -p /etc/libvirt /var/log/libvirt /var/lib/libvirt/images
  # A container has neither cgroups to hand out nor a security module.
  printf '%s\n' 'user = "root"' 'group = "root"' 'security_driver = "none"' 'cgroup_controllers = []' 'namespaces = []' \
    'remember_owner = 0' 'stdio_handler = "file"' 'max_core = 0' >/etc/libvirt/qemu.conf
  echo 'auth_unix_rw = "none"' >/etc/libvirt/libvirtd.conf
