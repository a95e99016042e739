---
instruction: >-
  Somebody runs /usr/local/bin/sync-stock on node1 by hand. Have it run every minute instead, as the user stock.
category: single_host
components: [cron]
timeout: 600
expect:
  jobs: [sync-stock]
careless: [residue.job, exposure.permission]
