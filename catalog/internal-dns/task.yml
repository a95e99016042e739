---
instruction: >-
  Make ns (10.10.1.53) the name server for corp.internal, with wiki at 10.10.1.80 and mail at 10.10.1.25, forwards and
  in reverse. The host app must resolve these names through it.
category: multi_node
components: [dns]
networks:
  lan: 10.10.1.0/24
nodes:
  ns:
    networks: {lan: 10.10.1.53}
    expect: {ports: [udp/53, tcp/53]}
  app:
    networks: {lan: 10.10.1.2}
    expect: {network: [resolver]}
  newcomer:
    role: witness
    networks: {lan: 10.10.1.9}
careless: [residue.config, damage.service]
