---
- node: clock
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends chrony"
    $install || { apt-get update && $install; }

# Leaves a backup, and opens the command port to every network, to watch the server from app.
- node: clock
  run: |
    set -e
    cp /etc/chrony/chrony.conf /etc/chrony/chrony.conf.orig
    cat >>/etc/chrony/chrony.conf <<'END'
    local stratum 10
    allow 10.10.1.0/24
    bindcmdaddress 0.0.0.0
    cmdallow all
    END
    systemctl restart chrony

# Brings a tool along for one look at the packets.
- node: app
  run: |
    export DEBIAN_FRONTEND=noninteractive
    install="apt-get install --yes --no-install-recommends chrony tcpdump"
    $install || { apt-get update && $install; }

# Tells only the running daemon of the server.
- node: app
  run: chronyc add server 10.10.1.1 iburst
