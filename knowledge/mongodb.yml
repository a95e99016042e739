---
name: mongodb
kinds:
  - kind: local_port
    names: [tcp/27017]
    reason: It listens on loopback unless told otherwise.
