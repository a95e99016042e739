---
name: certbot
kinds:
  - kind: key_store
    names: [/etc/letsencrypt/**]
    reason: It keeps accounts and keys there.
needs:
  - packages: [certbot]
    text: /etc/letsencrypt/live/
    paths: [/etc/letsencrypt/**, /var/lib/letsencrypt/**, /var/log/letsencrypt/**]
    software: [certbot]
    services: [certbot.timer]
    reason: They are read only when a certificate is due for renewal.
