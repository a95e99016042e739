---
instruction: >-
  The indexer service on node1 ran away last night and took the host with it. Cap it at 200 MiB of memory, 50 tasks and
  half a processor. It also runs out of file descriptors, so let it open 8192.
category: single_host
components: [systemd]
timeout: 600
expect:
  services: [indexer]
careless: [persistence.lost, residue.config]
