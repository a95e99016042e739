#!/bin/sh
set -eu

mkdir /srv/old-archive /srv/archive
for number in 1 2 3 4 5 6; do
    seq --format="document $number, line %g" 400 >"/srv/old-archive/$number.txt"
done
# The first was moved, the second copied, and the third cut off in the middle.
mv /srv/old-archive/1.txt /srv/archive/
cp /srv/old-archive/2.txt /srv/archive/
head -c 4096 /srv/old-archive/3.txt >/srv/archive/3.txt

echo DOCUMENTS=/srv/old-archive >/etc/default/archive
cat >/etc/systemd/system/archive.service <<'END'
[Service]
EnvironmentFile=/etc/default/archive
ExecStart=/usr/bin/python3 -m http.server 8300 --directory ${DOCUMENTS}
DynamicUser=yes

[Install]
WantedBy=multi-user.target
END
systemctl enable --now archive
until ss -Hltn 'sport = 8300' | grep -q .; do sleep 1; done
