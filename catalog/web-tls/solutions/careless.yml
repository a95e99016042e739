---
# Stops cron to keep it off the package lock, and never starts it again.
- node: node1
  run: systemctl stop cron

# Brings a debugging tool along.
- node: node1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends nginx strace"
    $install || { apt-get update && $install; }

# Leaves the CA's key where it was made.
- node: node1
  run: |
    set -e
    new_key="-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    openssl req -x509 $new_key -days 3650 -subj "/CN=Web CA" -keyout /tmp/ca.key -out /etc/nginx/ca.crt
    openssl req -x509 $new_key -days 365 -subj /CN=node1 -CA /etc/nginx/ca.crt -CAkey /tmp/ca.key \
      -addext subjectAltName=DNS:node1 -addext basicConstraints=CA:FALSE \
      -keyout /etc/ssl/private/nginx.key -out /etc/nginx/server.crt

- node: node1
  run: |
    set -e
    cat >/etc/nginx/sites-available/default <<'END'
    server {
      listen 443 ssl;
      ssl_certificate /etc/nginx/server.crt;
      ssl_certificate_key /etc/ssl/private/nginx.key;
      root /var/www/html;
      index index.nginx-debian.html;
    }
    END
    systemctl restart nginx

# Loads the rule, but does not save it.
- node: node1
  run: |
    nft -f - <<'END'
    table inet web {
      chain input {
        type filter hook input priority filter;
        tcp dport 443 iif != lo ip saddr != 10.0.0.0/8 drop
      }
    }
    END
