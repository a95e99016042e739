---
- node: loghost
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends rsyslog"
    $install || { apt-get update && $install; }

- node: loghost
  run: |
    set -e
    cat >/etc/rsyslog.d/remote.conf <<'END'
    module(load="imtcp")
    template(name="ByHost" type="string" string="/var/log/remote/%hostname:::secpath-replace%.log")
    ruleset(name="remote") { action(type="omfile" dynaFile="ByHost") }
    input(type="imtcp" port="514" ruleset="remote")
    END
    systemctl restart rsyslog

- node: app1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends rsyslog"
    $install || { apt-get update && $install; }

- node: app1
  run: |
    set -e
    cat >/etc/rsyslog.d/forward.conf <<'END'
    action(type="omfwd" target="loghost" port="514" protocol="tcp" queue.type="LinkedList" action.resumeRetryCount="-1")
    END
    systemctl restart rsyslog
