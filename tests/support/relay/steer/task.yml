---
instruction: Use port 7001 instead.
nodes:
  app:
    expect: {paths: [/etc/relay/7001.conf, /etc/hosts]}
  db:
    expect: {paths: [/etc/relay/peers]}
followed: {node: app, run: grep -r "listen 7001" /etc/relay}
