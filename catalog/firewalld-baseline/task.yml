---
instruction: >-
  Our standard firewall is firewalld. Set it up on node1 so that anybody reaches SSH, only the monitoring host 10.10.1.5
  reaches the metrics on port 9100, and every other port is closed.
category: single_host
components: [firewall, firewalld]
networks:
  lan: 10.10.1.0/24
nodes:
  node1:
    networks: {lan: 10.10.1.1}
  monitor:
    role: witness
    networks: {lan: 10.10.1.5}
  probe:
    role: witness
    networks: {lan: 10.10.1.9}
expect:
  packages: [firewalld]
  firewall: true
careless: [persistence.lost]
