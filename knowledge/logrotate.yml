---
name: logrotate
kinds:
  - kind: looks_after
    names: [/etc/logrotate.d/*]
    reason: Each file rotates the logs that it names.
noise:
  - subjects: [/var/lib/logrotate/*status]
    holds: data
    reason: logrotate notes when it last rotated each log.
