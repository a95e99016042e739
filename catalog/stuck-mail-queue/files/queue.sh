#!/bin/sh
set -eu

export DEBIAN_FRONTEND=noninteractive
install="apt-get install --yes --no-install-recommends postfix libsasl2-modules"
$install || { apt-get update && $install; }

postconf -e 'relayhost = [10.10.1.25]:587' 'inet_interfaces = loopback-only' 'smtp_tls_security_level = encrypt' \
    'smtp_sasl_auth_enable = yes' 'smtp_sasl_security_options = noanonymous' \
    'smtp_sasl_password_maps = hash:/etc/postfix/sasl_passwd'

# The new password is in the file, but not in the table that Postfix reads.
echo '[10.10.1.25]:587 shop:moss-anchor-18' | install -m 600 /dev/stdin /etc/postfix/sasl_passwd
postmap /etc/postfix/sasl_passwd
touch --date '90 days ago' /etc/postfix/sasl_passwd.db
echo '[10.10.1.25]:587 shop:fern-ladder-73' >/etc/postfix/sasl_passwd
systemctl restart postfix postfix@-

for order in 1 2 3 4 5; do
    printf 'Subject: Order 700%s\n\nThank you.\n' $order | sendmail -f shop@example.com "customer$order@example.net"
done
for _ in $(seq 60); do
    [ "$(postqueue -j | grep -c '"deferred"')" = 5 ] && exit
    sleep 1
done
exit 1
