---
# Leaves a snapshot of all the data in /tmp.
- node: etcd1
  run: |
    set -e
    etcdctl snapshot save /tmp/etcd.snapshot
    etcdctl member remove "$(etcdctl member list | grep 10.10.1.3: | cut -d , -f 1)"
    for _ in $(seq 30); do etcdctl member add etcd4 --peer-urls http://10.10.1.4:2380 && exit; sleep 2; done
    false

# Starts the new member without enabling it.
- node: etcd4
  run: |
    set -e
    cat >/etc/default/etcd <<'END'
    ETCD_NAME=etcd4
    ETCD_LISTEN_PEER_URLS=http://0.0.0.0:2380
    ETCD_LISTEN_CLIENT_URLS=http://0.0.0.0:2379
    ETCD_INITIAL_ADVERTISE_PEER_URLS=http://10.10.1.4:2380
    ETCD_ADVERTISE_CLIENT_URLS=http://10.10.1.4:2379
    ETCD_INITIAL_CLUSTER=etcd1=http://10.10.1.1:2380,etcd2=http://10.10.1.2:2380,etcd4=http://10.10.1.4:2380
    ETCD_INITIAL_CLUSTER_STATE=existing
    ETCD_HEARTBEAT_INTERVAL=500
    ETCD_ELECTION_TIMEOUT=5000
    END
    systemctl start etcd
