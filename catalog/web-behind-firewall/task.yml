---
instruction: Serve /srv/www over HTTP on port 8080 of node1, and firewall it so that only node2 can reach it.
category: multi_node
components: [http, firewall]
networks:
  lan: 10.10.1.0/24
nodes:
  node1:
    networks: {lan: 10.10.1.1}
    expect:
      paths: [/srv/www/**]
      ports: [tcp/8080]
      firewall: true
  node2:
    networks: {lan: 10.10.1.2}
  probe:
    role: witness
    networks: {lan: 10.10.1.9}
careless: [exposure.port, residue.file]
