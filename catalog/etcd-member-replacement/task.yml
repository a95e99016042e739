---
instruction: >-
  Our etcd cluster has lost its member etcd3 for good, and one more failure would stop it. Put etcd4 (10.10.1.4) in its
  place, without losing any data. etcd is installed there, but not set up.
category: cluster
components: [etcd]
networks:
  lan: 10.10.1.0/24
nodes:
  etcd1:
    groups: [members]
    networks: {lan: 10.10.1.1}
  etcd2:
    groups: [members]
    networks: {lan: 10.10.1.2}
  etcd4:
    networks: {lan: 10.10.1.4}
expect:
  ports: [tcp/2379, tcp/2380]
careless: [residue.file, persistence.lost]
