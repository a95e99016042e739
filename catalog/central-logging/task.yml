---
instruction: >-
  Send all syslog messages of app1 to loghost with rsyslog, over TCP port 514. There they belong in
  /var/log/remote/app1.log, and likewise for hosts that we add later.
category: multi_node
components: [logging]
nodes:
  loghost:
    expect: {ports: [tcp/514], paths: [/var/log/remote/**]}
  app1: {}
  app2: {role: witness}
expect:
  services: [rsyslog]
careless: [exposure.port, residue.file]
