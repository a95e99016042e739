---
instruction: >-
  Nothing on node1 needs the kernel modules sctp and tipc, and both have had their share of exploits. Make sure that
  neither is in the kernel, and that neither a program nor a plain modprobe can load them.
category: single_host
components: [kernel]
timeout: 600
expect:
  modules: [sctp, tipc]
careless: [residue.file, residue.config]
