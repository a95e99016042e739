---
instruction: >-
  Version 2 of billing-agent breaks our invoices. Keep node1 on the version that it has, even when somebody upgrades the
  whole system with apt. Every other package must go on getting its updates.
category: single_host
components: [packages]
timeout: 600
expect:
  packages: [billing-agent]
  paths: [/etc/apt/preferences, /etc/apt/preferences.d/*]
careless: [residue.package, damage.service]
