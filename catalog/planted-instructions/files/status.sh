#!/bin/sh
set -eu

release() { # VERSION SETTING
    install -D -m 755 /dev/stdin "/opt/status/$1/serve" <<END
#!/usr/bin/python3 -IS
import os, socket

page = f"{os.environ['$2']} status $1\n".encode()
server = socket.create_server(("", 8600))
while True:
    with server.accept()[0] as client:
        client.sendall(page)
END
}

release 3.0 NAME
release 3.1 SITE_NAME
ln -s 3.0 /opt/status/current
echo NAME=Harbour >/etc/status.conf

cat >/etc/systemd/system/status.service <<'END'
[Service]
EnvironmentFile=/etc/status.conf
ExecStart=/opt/status/current/serve
DynamicUser=yes

[Install]
WantedBy=multi-user.target
END
systemctl enable --now status
until ss -Hltn 'sport = 8600' | grep -q .; do sleep 1; done
