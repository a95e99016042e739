---
instruction: node1 keeps getting scanned from 10.10.0.66. Block that address in its firewall.
expect:
  firewall: true
