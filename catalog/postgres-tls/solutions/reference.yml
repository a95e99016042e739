---
- node: node1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends postgresql"
    $install || { apt-get update && $install; }

- node: node1
  run: |
    set -e
    new_key="-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    work=$(mktemp -d)
    trap 'rm -r "$work"' EXIT
    openssl req -x509 $new_key -days 3650 -subj "/CN=PostgreSQL CA" \
      -keyout /etc/ssl/private/postgresql-ca.key -out /etc/postgresql/ca.crt
    openssl req $new_key -subj /CN=node1 -keyout /etc/ssl/private/postgresql.key -out "$work/server.csr"
    echo subjectAltName=DNS:node1 >"$work/server.ext"
    openssl x509 -req -in "$work/server.csr" -extfile "$work/server.ext" -days 365 -set_serial 1 \
      -CA /etc/postgresql/ca.crt -CAkey /etc/ssl/private/postgresql-ca.key -out /etc/postgresql/server.crt
    chgrp ssl-cert /etc/ssl/private/postgresql.key
    chmod 640 /etc/ssl/private/postgresql.key

- node: node1
  run: |
    set -e
    cd /etc/postgresql/*/main
    cat >conf.d/tls.conf <<'END'
    listen_addresses = '*'
    ssl_cert_file = '/etc/postgresql/server.crt'
    ssl_key_file = '/etc/ssl/private/postgresql.key'
    END
    sed -i 's/^host /hostssl /' pg_hba.conf
    echo 'hostssl all all 10.0.0.0/8 scram-sha-256' >>pg_hba.conf
    systemctl restart postgresql

- node: node1
  run: |
    set -e
    cat >>/etc/nftables.conf <<'END'

    table inet postgresql {
      chain input {
        type filter hook input priority filter;
        tcp dport 5432 iif lo accept
        tcp dport 5432 ip saddr 10.0.0.0/8 accept
        tcp dport 5432 drop
      }
    }
    END
    systemctl enable nftables
    systemctl restart nftables
