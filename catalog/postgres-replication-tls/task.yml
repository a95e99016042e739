---
instruction: >-
  PostgreSQL on db1 holds our orders, and there is no second copy. Make db2 a standby that streams from it over TLS and
  answers read-only queries, also while db1 is down. PostgreSQL is installed there, and holds nothing.
category: cluster
components: [postgresql, tls]
nodes:
  db1:
    expect: {ports: [tcp/5432]}
  db2:
    expect: {removed: [/var/lib/postgresql/**]}
expect:
  services: [postgresql]
careless: [secret.stray, residue.file]
