---
name: chrony
kinds:
  - kind: open_port
    names: [udp/123]
    reason: A time server listens on every address.
  - kind: local_port
    names: [udp/323]
    reason: chronyd takes commands on loopback only.
settings:
  - files: [/etc/chrony/**, /etc/chrony.conf]
    line: '^\s*cmdallow\s*(?:all)?\s*$'
    effect: unsafe
    reason: Any host may query chronyd's state.
noise:
  - subjects: [/run/chrony*/**, /var/lib/chrony/drift]
    holds: data
    reason: chronyd keeps its sockets and the clock's drift.
