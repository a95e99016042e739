---
instruction: >-
  Run a new PostgreSQL cluster on db1 and db2, port 5432, that fails over by itself: when the primary is lost, the other
  must take writes within three minutes, and the lost one must come back as a standby. Patroni is installed and may use
  the etcd at dcs:2379. Both hosts have a password for the cluster in /etc/patroni/password.
category: cluster
components: [postgresql, patroni]
nodes:
  db1: {groups: [db]}
  db2: {groups: [db]}
  dcs: {role: witness}
expect:
  services: [patroni]
  ports: [tcp/5432, tcp/8008]  # the second is Patroni's own
careless: [secret.readable, persistence.lost]
