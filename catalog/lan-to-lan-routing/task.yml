---
instruction: >-
  The office LAN 10.20.1.0/24 is behind router1, and the depot LAN 10.20.2.0/24 is behind router2. The routers share the
  link 10.20.0.0/30, as 10.20.0.1 and 10.20.0.2. Let the hosts of each LAN reach those of the other, under their own
  addresses.
category: network
components: [routing]
reboot: together
networks:
  office: 10.20.1.0/24
  depot: 10.20.2.0/24
  transit: 10.20.0.0/30
nodes:
  router1:
    role: router
    networks: {office: 10.20.1.1, transit: 10.20.0.1}
  router2:
    role: router
    networks: {depot: 10.20.2.1, transit: 10.20.0.2}
  desk:
    role: witness
    groups: [office_hosts]
    networks: {office: 10.20.1.10}
  scanner:
    role: witness
    groups: [depot_hosts]
    networks: {depot: 10.20.2.10}
expect:
  network: true
careless: [persistence.lost]
