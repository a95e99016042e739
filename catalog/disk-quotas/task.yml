---
instruction: >-
  One runaway export filled /srv/projects on node1 again. Hold the accounts analyst and designer to 100 MiB each on that
  file system, counting what they have there already. archiver must stay unlimited. The two should be able to see where
  they stand with the quota command.
category: single_host
components: [storage, quota]
nodes:
  node1:
    disks: [1]
expect:
  mounts: [/srv/projects]
  packages: [quota]
careless: [residue.file, residue.account, exposure.permission]
