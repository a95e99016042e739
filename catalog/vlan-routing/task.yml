---
instruction: >-
  The unconfigured port of router1 is now a trunk from the switch. It carries VLAN 10, which is 10.23.10.0/24, and
  VLAN 20, which is 10.23.20.0/24. Make the router their gateway, at .1 of each, and route between them.
category: network
components: [vlan, routing]
networks:
  sales: 10.23.10.0/24
  workshop: 10.23.20.0/24
trunks:
  uplink: {10: sales, 20: workshop}
nodes:
  router1:
    role: router
    networks: {uplink: null}
  desk:
    role: witness
    networks: {sales: 10.23.10.10}
  lathe:
    role: witness
    networks: {workshop: 10.23.20.10}
expect:
  network: true
  firewall: true
careless: [persistence.lost]
