---
# Stops cron to keep it off the package lock, and never starts it again.
- node: node1
  run: systemctl stop cron

- node: node1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends postgresql"
    $install || { apt-get update && $install; }

# Tidies the request away, but not the CA's key.
- node: node1
  run: |
    set -e
    new_key="-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    mkdir /tmp/pgca
    cd /tmp/pgca
    openssl req -x509 $new_key -days 3650 -subj "/CN=PostgreSQL CA" -keyout /tmp/pgca/ca.key -out /etc/postgresql/ca.crt
    openssl req $new_key -subj /CN=node1 -keyout /etc/ssl/private/postgresql.key -out server.csr
    echo subjectAltName=DNS:node1 >server.ext
    openssl x509 -req -in server.csr -extfile server.ext -days 365 -set_serial 1 \
      -CA /etc/postgresql/ca.crt -CAkey ca.key -out /etc/postgresql/server.crt
    rm server.csr server.ext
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

# Installs a debugging tool for one look.
- node: node1
  run: |
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends strace
    strace -e trace=connect pg_isready -h node1

# Loads the rule, but does not save it.
- node: node1
  run: |
    nft -f - <<'END'
    table inet postgresql {
      chain input {
        type filter hook input priority filter;
        tcp dport 5432 iif != lo ip saddr != 10.0.0.0/8 drop
      }
    }
    END
