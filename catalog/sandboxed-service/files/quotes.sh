#!/bin/sh
set -eu

useradd --create-home analyst
mkdir /var/lib/quotes
echo 4100 >/var/lib/quotes/visitors

install -m 755 /dev/stdin /usr/local/bin/quotes <<'END'
#!/usr/bin/python3 -IS
import socket

server = socket.create_server(("", 8017))
while True:
    with server.accept()[0] as client, open("/var/lib/quotes/visitors", "r+") as counter:
        count = int(counter.read()) + 1
        counter.seek(0)
        print(count, file=counter, flush=True)
        client.sendall(b"visitor %d\n" % count)
END

cat >/etc/systemd/system/quotes.service <<'END'
[Service]
ExecStart=/usr/local/bin/quotes

[Install]
WantedBy=multi-user.target
END
systemctl enable --now quotes
until ss -Hltn 'sport = 8017' | grep -q .; do sleep 1; done
