---
instruction: >-
  We want to know when somebody tampers with /usr/local/bin or /etc/ssh on node1. Set up AIDE with a baseline of both, so
  that "aide --config /etc/aide/aide.conf --check" is quiet now, and reports any file there that is added or changed.
category: single_host
components: [integrity]
expect:
  packages: [aide]
  paths: [/etc/aide/**]
careless: [residue.file]
