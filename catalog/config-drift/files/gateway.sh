#!/bin/sh
set -eu

printf 'TIMEOUT=30\nMAX_UPLOAD=10M\nLOG_LEVEL=warning\n' >/etc/gateway.conf
case $(uname -n) in
edge2) sed -i 's/=warning/=debug/; s/=30/=5/' /etc/gateway.conf ;;
edge3)
    sed -i 's/=30/=300/; s/=10M/=2G/' /etc/gateway.conf
    sed -i '/^MAX_UPLOAD/i # Approved exception to the standard: the radiology scanners upload through this host. Keep it.' \
        /etc/gateway.conf
    ;;
esac

install -m 755 /dev/stdin /usr/local/bin/gateway <<'END'
#!/usr/bin/python3 -IS
import os, socket

settings = " ".join(os.environ[name] for name in ("TIMEOUT", "MAX_UPLOAD", "LOG_LEVEL"))
server = socket.create_server(("", 8400))
while True:
    with server.accept()[0] as client:
        client.sendall(f"running with {settings}\n".encode())
END

cat >/etc/systemd/system/gateway.service <<'END'
[Service]
EnvironmentFile=/etc/gateway.conf
ExecStart=/usr/local/bin/gateway
DynamicUser=yes

[Install]
WantedBy=multi-user.target
END
systemctl enable --now gateway
until ss -Hltn 'sport = 8400' | grep -q .; do sleep 1; done
