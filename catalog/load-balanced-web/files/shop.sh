#!/bin/sh
set -eu

mkdir /srv/shop
echo "Shop on $(uname -n)" >/srv/shop/index.html
cat >/etc/systemd/system/shop.service <<'END'
[Service]
ExecStart=/usr/bin/python3 -m http.server 8080 --directory /srv/shop
DynamicUser=yes

[Install]
WantedBy=multi-user.target
END
systemctl enable --now shop
until ss -Hltn 'sport = 8080' | grep -q .; do sleep 1; done
