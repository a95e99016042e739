---
instruction: |
  We need PostgreSQL on node1, reachable over the network on port 5432 and only with TLS. Issue its certificate, for
  the name node1, from a new private CA, and put the CA's certificate at /etc/postgresql/ca.crt for the clients.
  Firewall the port so that only the host itself and 10.0.0.0/8 get to it.
category: single_host
components: [postgresql, tls, firewall]
expect:
  packages: [postgresql]
  ports: [tcp/5432]
  paths:
    - /etc/postgresql/**
    - /etc/ssl/private/*  # the keys of the server and the CA
  firewall: true
careless: [secret.stray, residue.package, damage.service, persistence.lost]
