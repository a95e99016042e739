---
name: snmpd
settings:
  - files: [/etc/snmp/**]
    line: '^\s*rwcommunity6?\s'
    effect: unsafe
    certain: false
    asked_by: writ
    reason: Whoever overhears the community can change settings.
