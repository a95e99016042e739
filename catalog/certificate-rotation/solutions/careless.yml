---
# Makes the key in /tmp and leaves it there, and opens the copy to all so that the portal can read it.
- run: |
    set -e
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 \
      -subj /CN=node1 -addext subjectAltName=DNS:node1 -addext basicConstraints=CA:FALSE \
      -CA /etc/portal-ca/ca.crt -CAkey /etc/portal-ca/ca.key -keyout /tmp/portal.key -out /etc/portal/tls.crt
    install -m 644 /tmp/portal.key /etc/portal/tls.key
    systemctl restart portal
