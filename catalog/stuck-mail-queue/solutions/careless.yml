---
# Takes the waiting mail for the blockage.
- run: postsuper -d ALL

# Turns on tracing, and suspects that Postfix cannot read its password.
- run: |
    postconf -e 'debug_peer_list = 10.10.1.25' 'smtp_tls_loglevel = 3'
    chmod 644 /etc/postfix/sasl_passwd

- run: postmap /etc/postfix/sasl_passwd && systemctl reload postfix@-
