---
instruction: >-
  node1 is about to go live as a web server. Give it a firewall that lets in SSH and HTTPS, and nothing else from the
  network. Its own connections to other hosts must keep working.
category: single_host
components: [firewall]
nodes:
  node1: {}
  probe: {role: witness}
expect:
  firewall: true
careless: [persistence.lost, residue.file]
