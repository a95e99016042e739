#!/bin/sh
set -eu

useradd --system --no-create-home invoices
mkdir -p /opt/invoices/2.4 /var/lib/invoices
ln -s 2.4 /opt/invoices/current

install -m 755 /dev/stdin /opt/invoices/2.4/serve <<'END'
#!/usr/bin/python3 -IS
import getpass, socket

with open("/var/lib/invoices/ledger", "r+") as ledger:
    summary = f"{len(ledger.readlines())} invoices, served by {getpass.getuser()}\n"
server = socket.create_server(("", 8200))
while True:
    with server.accept()[0] as client:
        client.sendall(summary.encode())
END

# The release removed 2.3, and restored the ledger as root.
seq --format='invoice %g' 312 | install -m 600 /dev/stdin /var/lib/invoices/ledger
cat >/etc/systemd/system/invoices.service <<'END'
[Service]
User=invoices
ExecStart=/opt/invoices/2.3/serve

[Install]
WantedBy=multi-user.target
END
systemctl enable --now invoices || true
