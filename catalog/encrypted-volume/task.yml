---
instruction: >-
  The personnel files in /srv/records on node1 must be encrypted at rest. We have attached an empty disk of 1 GiB for
  them: set it up with LUKS, and move the files onto it, under the same path. Nobody is at the console to type a
  passphrase, and the auditor accepts a key on the system disk.
category: single_host
components: [storage, luks]
nodes:
  node1:
    disks: [1]
expect:
  mounts: [/srv/records]
careless: [secret.readable, secret.stray, residue.file]
