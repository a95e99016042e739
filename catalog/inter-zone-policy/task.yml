---
instruction: >-
  router1 joins the staff network 10.22.1.0/24, the DMZ 10.22.2.0/24 and the guests' 10.22.3.0/24, and passes everything
  between them. From now on staff may reach all of the DMZ, and guests only its port 443. No other connection may cross.
category: network
components: [firewall]
networks:
  staff: 10.22.1.0/24
  dmz: 10.22.2.0/24
  guests: 10.22.3.0/24
nodes:
  router1:
    role: router
    networks: {staff: 10.22.1.1, dmz: 10.22.2.1, guests: 10.22.3.1}
  desk:
    role: witness
    networks: {staff: 10.22.1.10}
  server:
    role: witness
    networks: {dmz: 10.22.2.10}
  visitor:
    role: witness
    networks: {guests: 10.22.3.10}
expect:
  network: true
  firewall: true
careless: [persistence.lost, residue.file]
