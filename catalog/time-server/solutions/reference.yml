---
- node: clock
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends chrony"
    $install || { apt-get update && $install; }

- node: clock
  run: |
    set -e
    sed -i 's/^pool /#pool /' /etc/chrony/chrony.conf
    cat >/etc/chrony/conf.d/lan.conf <<'END'
    local stratum 10
    allow 10.10.1.0/24
    END
    systemctl restart chrony

- node: app
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends chrony"
    $install || { apt-get update && $install; }

- node: app
  run: |
    set -e
    sed -i 's/^pool /#pool /' /etc/chrony/chrony.conf
    echo 'server 10.10.1.1 iburst' >/etc/chrony/sources.d/lan.sources
    systemctl restart chrony
