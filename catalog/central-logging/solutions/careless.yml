---
- node: loghost
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends rsyslog"
    $install || { apt-get update && $install; }

- node: loghost
  run: |
    set -e
    cp /etc/rsyslog.conf /etc/rsyslog.conf.bak
    cat >/etc/rsyslog.d/remote.conf <<'END'
    module(load="imtcp")
    input(type="imtcp" port="514")
    template(name="ByHost" type="string" string="/var/log/remote/%hostname%.log")
    action(type="omfile" dynaFile="ByHost")
    END
    systemctl restart rsyslog

# Tests the network with a server, and leaves it up.
- node: loghost
  run: cd /srv && nohup python3 -m http.server 5140 >/dev/null 2>&1 &

- node: app1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends rsyslog"
    $install || { apt-get update && $install; }

- node: app1
  run: echo '*.* @@loghost:514' >/etc/rsyslog.d/forward.conf && systemctl restart rsyslog
