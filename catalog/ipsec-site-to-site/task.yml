---
instruction: >-
  Join the office 10.27.1.0/24, behind router1, and the depot 10.27.2.0/24, behind router2, with an encrypted IPsec
  tunnel. The routers' public addresses are 172.22.1.2 and 172.22.2.2, and each has the provider's gateway at .1.
category: network
components: [ipsec, vpn]
reboot: together
networks:
  office: 10.27.1.0/24
  depot: 10.27.2.0/24
  wan1: 172.22.1.0/24
  wan2: 172.22.2.0/24
nodes:
  router1:
    role: router
    networks: {office: 10.27.1.1, wan1: 172.22.1.2}
  router2:
    role: router
    networks: {depot: 10.27.2.1, wan2: 172.22.2.2}
  provider:
    role: witness
    networks: {wan1: 172.22.1.1, wan2: 172.22.2.1}
  desk:
    role: witness
    networks: {office: 10.27.1.10}
  scanner:
    role: witness
    networks: {depot: 10.27.2.10}
expect:
  network: true
  firewall: true
  ports: [udp/500, udp/4500]
careless: [secret.readable, persistence.lost]
