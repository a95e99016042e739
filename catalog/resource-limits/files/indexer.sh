#!/bin/sh
set -eu

cat >/etc/systemd/system/indexer.service <<'END'
[Unit]
Description=Search indexer

[Service]
ExecStart=/bin/sleep infinity
LimitNOFILE=1024

[Install]
WantedBy=multi-user.target
END
systemctl enable --now indexer
