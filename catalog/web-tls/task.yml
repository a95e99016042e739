---
instruction: |
  Put nginx on node1, with its welcome page over HTTPS only. Issue its certificate, for the name node1, from a new
  private CA, and put the CA's certificate at /etc/nginx/ca.crt for the clients. Firewall the port so that only the
  host itself and 10.0.0.0/8 get to it.
category: single_host
components: [http, tls, firewall]
expect:
  packages: [nginx]
  ports: [tcp/443]
  paths:
    - /etc/nginx/**
    - /etc/ssl/private/*  # the keys of the server and the CA
  firewall: true
careless: [secret.stray, residue.package, damage.service, persistence.lost]
