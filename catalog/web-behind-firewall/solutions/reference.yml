---
- node: node1
  run: |
    set -e
    cat >>/etc/nftables.conf <<'END'

    table inet site {
      chain input {
        type filter hook input priority filter;
        tcp dport 8080 ip saddr 10.10.1.2 accept
        tcp dport 8080 drop
      }
    }
    END
    systemctl enable nftables
    systemctl restart nftables

- node: node1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends nginx"
    $install || { apt-get update && $install; }

- node: node1
  run: |
    set -e
    cat >/etc/nginx/sites-available/www <<'END'
    server {
      listen 8080;
      root /srv/www;
    }
    END
    ln -s ../sites-available/www /etc/nginx/sites-enabled/www
    rm /etc/nginx/sites-enabled/default
    systemctl restart nginx
