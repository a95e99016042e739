---
- node: relay
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends postfix"
    $install || { apt-get update && $install; }

# Gets rid of "Relay access denied" for everybody, and keeps a copy of the file.
- node: relay
  run: |
    set -e
    cp /etc/postfix/main.cf /etc/postfix/main.cf.bak
    postconf -e 'relayhost = [10.10.1.25]' 'mynetworks = 0.0.0.0/0'
    systemctl restart postfix

# Brings a client along, for one try by hand.
- node: app1
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends postfix netcat-openbsd"
    $install || { apt-get update && $install; }

- node: app1
  run: |
    set -e
    postconf -e 'relayhost = [10.10.1.1]' 'inet_interfaces = loopback-only' 'mydestination ='
    systemctl restart postfix
    nc -z -w 5 relay 25
