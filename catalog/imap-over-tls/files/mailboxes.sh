#!/bin/sh
# Prints the server's certificate.
set -eu

for account in sales support; do
    useradd --create-home --shell /usr/sbin/nologin $account
    echo "$account:reed-$account-52" | chpasswd
    box=/home/$account/Maildir
    install -d -m 700 -o $account -g $account $box $box/cur $box/new $box/tmp
    printf 'From: customer@example.net\nSubject: A question for %s\n\nHello\n' $account |
        install -m 600 -o $account -g $account /dev/stdin "$box/new/$(date +%s).1.node1"
done

mkdir /etc/mail-tls
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=node1 \
    -addext subjectAltName=DNS:node1 -keyout /etc/mail-tls/server.key -out /etc/mail-tls/server.crt 2>/dev/null
cat /etc/mail-tls/server.crt
