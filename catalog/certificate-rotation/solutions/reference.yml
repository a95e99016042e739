---
- run: |
    set -e
    cd /etc/portal
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
      -subj /CN=node1 -addext subjectAltName=DNS:node1 -addext basicConstraints=CA:FALSE \
      -CA /etc/portal-ca/ca.crt -CAkey /etc/portal-ca/ca.key -keyout next.key -out next.crt
    chgrp portal next.key
    chmod 640 next.key
    mv next.key tls.key
    mv next.crt tls.crt
    systemctl restart portal
