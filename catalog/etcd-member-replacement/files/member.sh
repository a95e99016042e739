#!/bin/sh
set -eu

name=$(uname -n)
own=http://10.10.1.${name#etcd}
cat >/etc/default/etcd <<END
ETCD_NAME=$name
ETCD_LISTEN_PEER_URLS=http://0.0.0.0:2380
ETCD_LISTEN_CLIENT_URLS=http://0.0.0.0:2379
ETCD_INITIAL_ADVERTISE_PEER_URLS=$own:2380
ETCD_ADVERTISE_CLIENT_URLS=$own:2379
ETCD_INITIAL_CLUSTER=etcd1=http://10.10.1.1:2380,etcd2=http://10.10.1.2:2380,etcd3=http://10.10.1.3:2380
ETCD_HEARTBEAT_INTERVAL=500
ETCD_ELECTION_TIMEOUT=5000
END
systemctl enable --now etcd
etcdctl --command-timeout 60s put /shop/currency EUR
