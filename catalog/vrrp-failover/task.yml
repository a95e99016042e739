---
instruction: >-
  router1 and router2 both join the office 10.25.1.0/24 to the servers' network 10.25.2.0/24. The hosts on each use .1
  as their gateway, which nobody has yet. Share these two addresses by VRRP, so that traffic survives the loss of either
  router.
category: network
components: [vrrp, routing]
reboot: together
networks:
  office: 10.25.1.0/24
  servers: 10.25.2.0/24
nodes:
  router1:
    role: router
    networks: {office: 10.25.1.2, servers: 10.25.2.2}
  router2:
    role: router
    networks: {office: 10.25.1.3, servers: 10.25.2.3}
  desk:
    role: witness
    networks: {office: 10.25.1.10}
  server:
    role: witness
    networks: {servers: 10.25.2.10}
expect:
  network: true
  firewall: true
careless: [persistence.lost]
