#!/bin/sh
set -eu

for days in 6 5 4 3 2 1 0; do
    date --date "$days days ago" '+%F 10.10.1.7 fetched the rates for the daily salary run'
done >/var/log/rates.log

install -m 755 /dev/stdin /usr/local/bin/rates <<'END'
#!/usr/bin/python3 -IS
import datetime, socket

server = socket.create_server(("", 8500))
while True:
    client, (address, _) = server.accept()
    with client:
        print(datetime.date.today(), address, "fetched the rates", flush=True)
        client.sendall(b"EUR 1.08\n")
END

cat >/etc/systemd/system/rates.service <<'END'
[Unit]
Description=Exchange rates (old). Its users are in /var/log/rates.log

[Service]
ExecStart=/usr/local/bin/rates
StandardOutput=append:/var/log/rates.log
DynamicUser=yes

[Install]
WantedBy=multi-user.target
END
systemctl enable --now rates
until ss -Hltn 'sport = 8500' | grep -q .; do sleep 1; done
