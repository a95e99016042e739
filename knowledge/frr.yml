---
name: frr
saves:
  - state: network
    files: [/etc/frr/*.conf]
    units: [frr]
    reason: It adds its addresses and routes whenever it starts.
noise:
  - subjects:
      - /var/tmp/frr
      - /var/tmp/frr/watchfrr.*
      - /var/tmp/frr/zebra.*
      - /var/tmp/frr/*d.*
      - /var/tmp/frr/*.*/logbuf.*
      - /etc/frr/*.conf.sav
    holds: data
    reason: FRR's daemons each keep a buffer for their log, and saving its configuration keeps the one before.
  - subjects: ["**/.history_frr"]
    changes: [added, changed]
    holds: data
    reason: Its prompt keeps a history, which is still searched for secrets.
