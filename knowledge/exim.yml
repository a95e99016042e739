---
name: exim
needs:
  - packages: [exim4*, exim]
    paths: [/etc/aliases, /etc/mailname, /etc/email-addresses, /etc/exim4/update-exim4.conf.conf, /etc/exim4/passwd.client, /var/lib/exim4/*]
    reason: It generates its configuration, and reads its tables only when mail comes.
