---
# What RHEL and its relatives do by themselves.
name: redhat
noise:
  - subjects: [/var/log/dnf.log, /var/log/dnf.librepo.log, /var/log/dnf.rpm.log, /var/log/hawkey.log, /var/log/yum.log, /var/log/rhsm/*.log]
    changes: [added]
    owner: root
    holds: data
    reason: Cloud images come without these logs, and the first use starts them.
  - subjects: [/var/lib/rhsm/cache/*, /var/lib/rhsm/facts/facts.json, /var/lib/rhsm/packages/*.json, /var/lib/rhsm/productid.js, /run/rhsm/**]
    owner: root
    holds: data
    reason: The subscription manager's daemon and dnf plugin keep caches.
  - kind: service
    subjects: [dnf-makecache.service]
    changes: [changed]
    reason: Its timer runs it soon after each boot, and it fails whenever a repository is out of reach.
