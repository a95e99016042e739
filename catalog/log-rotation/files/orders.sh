#!/bin/sh
set -eu

useradd --system --no-create-home orders
install -d -o orders -g orders /var/log/orders
seq --format='GET /orders/%g' 5000 | install -m 640 -o orders -g orders /dev/stdin /var/log/orders/access.log

install -m 755 /dev/stdin /usr/local/bin/orders <<'END'
#!/usr/bin/python3 -IS
"""Takes orders on port 8100. SIGHUP makes it open its log again."""
import signal, socket


def reopen(*_):
    global log
    log = open("/var/log/orders/access.log", "ab", buffering=0)


reopen()
signal.signal(signal.SIGHUP, reopen)
server = socket.create_server(("127.0.0.1", 8100))
while True:
    with server.accept()[0] as client:
        log.write(client.recv(4096).partition(b"\r")[0] + b"\n")
        client.sendall(b"HTTP/1.0 200 OK\r\n\r\nok\n")
END

cat >/etc/systemd/system/orders.service <<'END'
[Service]
User=orders
ExecStart=/usr/local/bin/orders
ExecReload=/bin/kill -HUP $MAINPID

[Install]
WantedBy=multi-user.target
END
systemctl enable --now orders
curl -fsS --noproxy '*' --retry 20 --retry-delay 1 --retry-connrefused http://127.0.0.1:8100/health
