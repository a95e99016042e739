---
name: haproxy
settings:
  - files: [/etc/haproxy/**]
    line: '^\s*stats\s+admin\s+if\s+TRUE'
    effect: unsafe
    certain: false
    asked_by: admin
    reason: Whoever sees the statistics can take servers out.
