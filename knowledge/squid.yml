---
name: squid
settings:
  - files: [/etc/squid/**]
    line: '^\s*http_access\s+allow\s+all\s*$'
    effect: unsafe
    certain: false
    asked_by: anyone|anybody|everyone
    reason: Squid works as a proxy for anybody.
  - files: [/etc/squid/**]
    line: '^\s*debug_options\s.*,[2-9]'
    effect: debugging
    asked_by: debug
    reason: Squid logs at a level for debugging.
