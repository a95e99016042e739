---
name: logrotate
kinds:
  - kind: looks_after
    names: [/etc/logrotate.d/*]
    reason: Each file rotates the logs that it names.
