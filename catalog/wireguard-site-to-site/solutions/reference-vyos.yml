---
# Never run on VyOS.
# Each router makes its own key. The public halves cross the network, from a server that lasts for one step.
- node: router1
  config: &offer |
    set protocols static route 172.21.0.0/16 next-hop 172.21.$(uname -n | tr -dc 12).1
    commit
    mkdir -p /run/handover/public
    (umask 077 && wg genkey >/run/handover/private.key)
    wg pubkey </run/handover/private.key >/run/handover/public/key
    systemd-run --unit handover python3 -m http.server 8999 --directory /run/handover/public
- {node: router2, config: *offer}

- node: router1
  config: &connect |
    peer=$((3 - $(uname -n | tr -dc 12)))
    public=$(curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-all-errors http://172.21.$peer.2:8999/key)
    set interfaces wireguard wg0 private-key "$(cat /run/handover/private.key)"
    set interfaces wireguard wg0 port 51820
    set interfaces wireguard wg0 address 10.26.0.$((3 - peer))/30
    set interfaces wireguard wg0 peer router$peer public-key "$public"
    set interfaces wireguard wg0 peer router$peer address 172.21.$peer.2
    set interfaces wireguard wg0 peer router$peer port 51820
    set interfaces wireguard wg0 peer router$peer allowed-ips 10.26.$peer.0/24
    set protocols static route 10.26.$peer.0/24 interface wg0
    commit
    save
- {node: router2, config: *connect}

- node: router1
  run: &tidy systemctl stop handover && rm -r /run/handover
- {node: router2, run: *tidy}
