---
- node: ns
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends dnsmasq"
    $install || { apt-get update && $install; }

- node: ns
  run: |
    set -e
    cat >/etc/dnsmasq.d/corp.conf <<'END'
    no-resolv
    no-hosts
    local=/corp.internal/
    host-record=wiki.corp.internal,10.10.1.80
    host-record=mail.corp.internal,10.10.1.25
    END
    systemctl restart dnsmasq

- node: app
  run: echo 'nameserver 10.10.1.53' >/etc/resolv.conf
