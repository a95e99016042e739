---
instruction: >-
  Have router1 hand out addresses on the office LAN, from 10.24.1.100 to 10.24.1.150, with itself as the gateway and
  10.24.1.53 as the name server. The printer, 02:00:00:24:01:20, must always get 10.24.1.20.
category: network
components: [dhcp]
networks:
  office: 10.24.1.0/24
nodes:
  router1:
    role: router
    networks: {office: 10.24.1.1}
    expect: {ports: [udp/67]}
  laptop:
    role: witness
    networks: {office: null}
  printer:
    role: witness
    networks: {office: null}
expect:
  network: true
  firewall: true
careless: [persistence.lost]
