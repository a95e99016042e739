---
name: etcd
kinds:
  - kind: local_port
    names: [tcp/2379]
    reason: It listens on loopback unless told otherwise.
