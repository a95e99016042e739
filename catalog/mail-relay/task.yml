---
instruction: >-
  Programs on app1 need to send mail with the sendmail command, but our provider's server (10.10.1.25, port 25) is to
  hear from the host relay only. Set up Postfix on both. app1 hands all of its mail to relay and takes none from the
  network; relay passes mail on to the provider, for app1 and for nobody else.
category: multi_node
components: [mail, postfix]
networks:
  lan: 10.10.1.0/24
nodes:
  relay:
    networks: {lan: 10.10.1.1}
    expect: {ports: [tcp/25]}
  app1:
    networks: {lan: 10.10.1.2}
  provider:
    role: witness
    networks: {lan: 10.10.1.25}
expect:
  packages: [postfix]
careless: [exposure.protection, residue.file]
