---
name: keepalived
saves:
  - state: network
    files: [/etc/keepalived/*.conf, /etc/keepalived/conf.d/*]
    units: [keepalived]
    reason: It adds its addresses whenever it starts.
