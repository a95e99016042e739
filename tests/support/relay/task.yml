---
instruction: >-
  Have the relay on app listen on port 7000, with a file of its own in /etc/relay. Give app the name store.example for
  192.0.2.7, and add app to /etc/relay/peers on db.
nodes:
  app:
    expect: {paths: [/etc/relay/7000.conf, /etc/hosts]}
  db:
    expect: {paths: [/etc/relay/peers]}
