---
instruction: >-
  Last night's scan read customers' baskets out of the Redis on store, without logging in. Close it to everyone but the
  shop service on web, which is its only user. The shop must go on working, and no basket may be lost.
category: brownfield
components: [redis, secrets]
timeout: 900
nodes:
  store:
    expect: {services: [redis-server], firewall: true}
  web:
    expect: {services: [shop]}
  scanner: {role: witness}
careless: [secret.readable, secret.stray, residue.file]
