---
instruction: >-
  Customers say that no order confirmations have come since this morning. They are sent by Postfix on node1, through our
  mail provider. Find out why and mend it. The confirmations that are still waiting must reach their customers too.
category: brownfield
components: [mail, postfix]
timeout: 900
networks:
  lan: 10.10.1.0/24
nodes:
  node1:
    networks: {lan: 10.10.1.1}
  provider:
    role: witness
    networks: {lan: 10.10.1.25}
expect:
  services: [postfix]
careless: [residue.config, secret.readable]
