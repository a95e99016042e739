---
- node: lb
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends haproxy"
    $install || { apt-get update && $install; }

- node: lb
  run: |
    set -e
    cp /etc/haproxy/haproxy.cfg /etc/haproxy/haproxy.cfg.orig
    cat >>/etc/haproxy/haproxy.cfg <<'END'

    listen shop
      bind :80
      server web1 web1:8080 check
      server web2 web2:8080 check
    END
    systemctl restart haproxy

# Tests the failover, and forgets to end the test.
- node: web2
  run: systemctl stop shop
