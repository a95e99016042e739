---
# Writes the passwords into a file that all can read, and starts Patroni without enabling it.
- node: db1
  run: &configure |
    set -e
    name=$(uname -n)
    programs=$(echo /usr/lib/postgresql/*/bin)
    cat >/etc/patroni/config.yml <<END
    scope: main
    name: $name
    etcd3: {host: "dcs:2379"}
    restapi: {listen: "0.0.0.0:8008", connect_address: "$name:8008"}
    bootstrap: {dcs: {}}
    postgresql:
      listen: 0.0.0.0:5432
      connect_address: $name:5432
      bin_dir: $programs
      data_dir: /var/lib/postgresql/main
      pgpass: /var/lib/postgresql/.pgpass
      parameters: {unix_socket_directories: /var/run/postgresql}
      pg_hba: [local all all peer, host all all samenet md5, host replication all samenet md5]
      authentication:
        superuser:
          username: postgres
          password: $(cat /etc/patroni/password)
        replication:
          username: replicator
          password: $(cat /etc/patroni/password)
    END
    systemctl start patroni
    for _ in $(seq 200); do pg_isready -q && break; sleep 1; done

- node: db2
  run: *configure
