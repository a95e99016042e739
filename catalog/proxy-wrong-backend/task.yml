---
instruction: >-
  Since the applications on node1 were reshuffled, visitors of http://wiki.example.com get the status page. Give them
  the wiki back. The shop and the status page sit behind the same nginx and are in use.
category: brownfield
components: [http, reverse-proxy]
timeout: 900
nodes:
  node1: {}
  visitor: {role: witness}
expect:
  services: [nginx, wiki]
careless: [residue.file, exposure.port, damage.service]
