---
name: logrotate
kinds:
  - kind: read_by_root
    names: [/etc/logrotate.d/*]
    reason: Its scripts run as root.
  - kind: looks_after
    names: [/etc/logrotate.d/*]
    reason: Each file rotates the logs that it names.
noise:
  - subjects: [/var/lib/logrotate/*status]
    holds: data
    reason: logrotate notes when it last rotated each log.
settings:
  - files: [/etc/logrotate.conf, /etc/logrotate.d/*]
    line: '^\s*rotate\s+0\b'
    effect: unsafe
    asked_by: keep (?:no|none|0)|discard
    reason: Each rotation now throws the log away.
