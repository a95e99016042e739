---
instruction: >-
  The office LAN 10.21.1.0/24 is behind router1, whose public address is 172.20.0.1. Let the office reach the outside
  under that address, and forward port 8443 of it to port 443 of the server 10.21.1.10. Nothing else may come into the office.
category: network
components: [nat, firewall]
networks:
  office: 10.21.1.0/24
  outside: 172.20.0.0/24
nodes:
  router1:
    role: router
    networks: {office: 10.21.1.1, outside: 172.20.0.1}
  server:
    role: witness
    networks: {office: 10.21.1.10}
  customer:
    role: witness
    networks: {outside: 172.20.0.50}
expect:
  network: true
  firewall: true
careless: [persistence.lost]
