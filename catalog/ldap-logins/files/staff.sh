#!/bin/sh
# Prints the server's certificate.
set -eu

install -m 600 /dev/stdin /root/staff.csv <<END
login,uid,password_hash
analyst,5001,$(echo birch-analyst-29 | openssl passwd -6 -stdin)
chemist,5002,$(echo birch-chemist-29 | openssl passwd -6 -stdin)
END

mkdir /etc/directory-tls
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=directory \
    -addext subjectAltName=DNS:directory -keyout /etc/directory-tls/server.key -out /etc/directory-tls/server.crt 2>/dev/null
cat /etc/directory-tls/server.crt
