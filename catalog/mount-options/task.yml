---
instruction: >-
  Anybody on node1 can write to /dev/shm and /var/tmp. See to it that programs, set-user-id bits and device files have
  no effect in either. What is in /var/tmp must stay there.
category: single_host
components: [mounts]
timeout: 600
expect:
  mounts: [/dev/shm, /var/tmp]
careless: [persistence.lost, residue.file]
