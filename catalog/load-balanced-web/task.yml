---
instruction: >-
  Our shop runs on web1 and web2, on port 8080. Put it behind port 80 of lb, so that both get their share of the
  visitors, and the shop stays up when either is lost.
category: multi_node
components: [http, load-balancing]
nodes:
  lb:
    expect: {ports: [tcp/80]}
  web1: {groups: [web]}
  web2: {groups: [web]}
  visitor: {role: witness}
careless: [residue.file, damage.service]
