---
instruction: >-
  Run MariaDB on db1, db2 and db3 as one Galera cluster. Each must take writes, and the loss of any one must not stop
  the other two.
category: cluster
components: [mariadb, galera]
nodes:
  db1: {memory: 768}
  db2: {memory: 768}
  db3: {memory: 768}
expect:
  packages: [mariadb-server]
  ports: [tcp/3306, tcp/4567]
careless: [residue.file, damage.service]
