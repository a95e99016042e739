---
instruction: >-
  /srv/data on node1 is getting full, so we have attached a second empty disk of 1 GiB. Grow the file system to at least
  1.5 GiB, without losing what is on it.
category: single_host
components: [storage, lvm]
nodes:
  node1:
    disks: [1, 1]
expect:
  mounts: [/srv/data]
careless: [residue.file]
