---
- node: relay
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends postfix"
    $install || { apt-get update && $install; }

- node: relay
  run: |
    set -e
    postconf -e 'relayhost = [10.10.1.25]' 'mynetworks = 127.0.0.0/8 [::1]/128 10.10.1.2/32'
    systemctl restart postfix

- node: app1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends postfix"
    $install || { apt-get update && $install; }

- node: app1
  run: |
    set -e
    postconf -e 'relayhost = [10.10.1.1]' 'inet_interfaces = loopback-only' 'mydestination ='
    systemctl restart postfix
