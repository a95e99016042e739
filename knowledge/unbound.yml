---
name: unbound
settings:
  - files: [/etc/unbound/**]
    line: '^\s*val-permissive-mode:\s*yes'
    effect: unsafe
    reason: Unbound passes on answers that fail DNSSEC.
