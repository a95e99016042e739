---
name: frr
saves:
  - state: network
    files: [/etc/frr/*.conf]
    units: [frr]
    reason: It adds its addresses and routes whenever it starts.
