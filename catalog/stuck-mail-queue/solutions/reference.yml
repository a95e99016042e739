---
- run: postqueue -p; ls -l /etc/postfix/sasl_passwd*

- run: |
    set -e
    postmap /etc/postfix/sasl_passwd
    systemctl reload postfix@-
    postqueue -f

- run: timeout 60 sh -c 'while postqueue -j | grep -q .; do sleep 1; done'
