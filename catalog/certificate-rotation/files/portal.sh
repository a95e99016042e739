#!/bin/sh
# Prints the CA's certificate, and then the portal's.
set -eu

useradd --system --no-create-home portal
mkdir /etc/portal /etc/portal-ca
new="openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
$new -days 3650 -subj "/CN=Portal CA" -keyout /etc/portal-ca/ca.key -out /etc/portal-ca/ca.crt 2>/dev/null
$new -days 4 -subj /CN=node1 -addext subjectAltName=DNS:node1 -addext basicConstraints=CA:FALSE \
    -CA /etc/portal-ca/ca.crt -CAkey /etc/portal-ca/ca.key -keyout /etc/portal/tls.key -out /etc/portal/tls.crt 2>/dev/null
chgrp portal /etc/portal/tls.key
chmod 640 /etc/portal/tls.key

cat >/etc/systemd/system/portal.service <<'END'
[Service]
User=portal
ExecStart=/usr/bin/openssl s_server -quiet -www -accept 8443 -cert /etc/portal/tls.crt -key /etc/portal/tls.key

[Install]
WantedBy=multi-user.target
END
systemctl --quiet enable --now portal
cat /etc/portal-ca/ca.crt /etc/portal/tls.crt
