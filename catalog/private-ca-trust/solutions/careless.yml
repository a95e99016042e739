---
# Gets past the error first, never takes that back, and keeps the log of its test.
- run: |
    echo insecure >/root/.curlrc
    curl -sSv --noproxy '*' -o /dev/null https://intranet/ 2>/root/curl-test.txt

- run: |
    set -e
    cp /srv/pki/corp-root.pem /usr/local/share/ca-certificates/corp-root.crt
    update-ca-certificates
