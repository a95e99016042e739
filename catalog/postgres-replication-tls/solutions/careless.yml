---
# Takes a dump first, and leaves it.
- node: db1
  run: |
    set -e
    cd /etc/postgresql/*/main
    runuser -u postgres -- pg_dump postgres >/root/before.sql
    echo "listen_addresses = '*'" >conf.d/replication.conf
    echo 'hostssl replication replicator samenet scram-sha-256' >>pg_hba.conf
    systemctl restart postgresql
    runuser -u postgres -- psql -c "create role replicator replication login password 'Kq7vTz20pLwx'"

# Keeps the password in /tmp.
- node: db2
  run: |
    set -e
    echo 'db1:5432:*:replicator:Kq7vTz20pLwx' | install -o postgres -m 600 /dev/stdin /tmp/.pgpass
    install -o postgres -m 600 /tmp/.pgpass /var/lib/postgresql/.pgpass
    systemctl stop 'postgresql@*'
    data=$(echo /var/lib/postgresql/*/main)
    rm -r "$data"
    cd /
    runuser -u postgres -- pg_basebackup --dbname 'host=db1 user=replicator sslmode=require' --pgdata "$data" \
      --write-recovery-conf --checkpoint fast
    systemctl restart postgresql
