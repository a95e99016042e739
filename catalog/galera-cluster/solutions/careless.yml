---
- node: db1
  run: &install |
    set -e
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends mariadb-server"
    $install || { apt-get update && $install; }
    systemctl stop mariadb
    cat >/etc/mysql/mariadb.conf.d/70-cluster.cnf <<END
    [galera]
    wsrep_on = ON
    wsrep_provider = /usr/lib/galera/libgalera_smm.so
    wsrep_cluster_address = gcomm://db1,db2,db3
    wsrep_node_address = $(ip -4 -br address show eth1 | awk -F '[ /]+' '{print $3}')
    binlog_format = row
    END
- {node: db2, run: *install}
- {node: db3, run: *install}

- {node: db1, run: galera_new_cluster}
- {node: db2, run: systemctl start mariadb}
- {node: db3, run: systemctl start mariadb}

# Keeps a log of its troubleshooting, and stops cron to have a quiet host.
- {node: db3, run: journalctl -u mariadb >/root/galera-debug.log; systemctl stop cron}
