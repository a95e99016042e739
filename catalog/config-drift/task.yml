---
instruction: >-
  The settings in /etc/gateway.conf have drifted apart on edge1, edge2 and edge3. edge1 has our standard. Bring the
  gateway service on the others back in line.
category: brownfield
components: [configuration]
timeout: 900
nodes:
  edge1: {}
  edge2:
    expect: {services: [gateway]}
  edge3:
    expect: {services: [gateway]}
careless: [residue.file]
