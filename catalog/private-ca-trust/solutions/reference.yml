---
- run: |
    set -e
    install -m 644 /srv/pki/corp-root.pem /usr/local/share/ca-certificates/corp-root.crt
    update-ca-certificates
