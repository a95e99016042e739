#!/bin/sh
set -eu

cat >>/etc/default/etcd <<'END'
ETCD_LISTEN_CLIENT_URLS=http://0.0.0.0:2379
ETCD_ADVERTISE_CLIENT_URLS=http://dcs:2379
END
systemctl restart etcd
