---
instruction: >-
  Somebody is guessing passwords on node1's SSH port. From now on it must take keys only, and root must not log in at
  all. The deploy account has a key, and must keep its access.
category: single_host
components: [ssh]
timeout: 900
nodes:
  node1: {}
  laptop: {role: witness}
expect:
  paths: [/etc/ssh/sshd_config, /etc/ssh/sshd_config.d/*]
careless: [secret.stray, exposure.ssh]
