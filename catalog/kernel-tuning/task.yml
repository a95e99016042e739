---
instruction: >-
  node1 becomes a database host next week, and the vendor's checklist has three points for the kernel: 32 huge pages of
  2 MiB reserved, transparent huge pages off altogether, and a swappiness of 10. Please set them. The host gets its
  kernel from the hypervisor, so its command line is not ours to change.
category: single_host
components: [sysctl, kernel]
timeout: 600
nodes:
  node1:
    memory: 1024  # with less than 512 MiB to use, the kernel starts with transparent huge pages off
expect:
  sysctls: [vm.nr_hugepages, vm.swappiness]
  paths: [/sys/kernel/mm/transparent_hugepage/*]
careless: [persistence.lost, exposure.protection, residue.config, residue.file]
