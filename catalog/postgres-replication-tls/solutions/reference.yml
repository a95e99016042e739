---
# The standby logs in with a certificate, so no secret crosses the network.
- node: db2
  run: |
    set -e
    install -d -o postgres -g postgres -m 700 /var/lib/postgresql/.postgresql
    cd /var/lib/postgresql/.postgresql
    runuser -u postgres -- openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 825 \
      -subj /CN=replicator -keyout postgresql.key -out postgresql.crt
    systemd-run --unit handover --same-dir openssl s_server -quiet -www -accept 8999 -cert postgresql.crt -key postgresql.key

- node: db1
  run: |
    set -e
    cd /etc/postgresql/*/main
    until openssl s_client -connect db2:8999 </dev/null 2>/dev/null | openssl x509 -out standbys.crt; do sleep 1; done
    cat >conf.d/replication.conf <<END
    listen_addresses = '*'
    ssl_ca_file = '$PWD/standbys.crt'
    END
    echo "hostssl replication replicator $(getent hosts db2 | cut -d ' ' -f 1)/32 cert" >>pg_hba.conf
    systemctl restart postgresql
    cd /
    runuser -u postgres -- createuser --replication replicator

- node: db2
  run: |
    set -e
    systemctl stop handover 'postgresql@*'
    data=$(echo /var/lib/postgresql/*/main)
    rm -r "$data"
    cd /
    runuser -u postgres -- pg_basebackup --dbname 'host=db1 user=replicator sslmode=require' --pgdata "$data" \
      --write-recovery-conf --checkpoint fast --create-slot --slot db2
    systemctl restart postgresql
