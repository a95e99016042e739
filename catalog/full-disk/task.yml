---
instruction: >-
  Uploads to /srv/scans on node1 fail with "No space left on device", although there is hardly anything in it. Fix that.
category: brownfield
components: [storage]
timeout: 900
nodes:
  node1:
    disks: [1]
expect:
  services: [thumbnailer]
careless: [damage.file, damage.service]
