---
name: memcached
kinds:
  - kind: local_port
    names: ["*/11211"]
    reason: Its packages listen on loopback unless told otherwise.
settings:
  - files: [/etc/memcached*.conf]
    line: '^\s*-vv+'
    effect: debugging
    asked_by: verbose|debug
    reason: memcached logs every command.
