---
# Each router makes its own key. The public halves cross the network, from a server that lasts for one step.
- node: router1
  run: &offer |
    set -e
    own=$(uname -n | tr -dc 12)
    vtysh -c 'configure terminal' -c "ip route 172.21.0.0/16 172.21.$own.1" -c end -c 'write memory'
    mkdir /run/handover
    (umask 077 && wg genkey >/etc/wireguard/private.key)
    wg pubkey </etc/wireguard/private.key >/run/handover/public.key
    systemd-run --unit handover python3 -m http.server 8999 --directory /run/handover
- {node: router2, run: *offer}

- node: router1
  run: &connect |
    set -e
    peer=$((3 - $(uname -n | tr -dc 12)))
    public=$(curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-all-errors http://172.21.$peer.2:8999/public.key)
    install -m 600 /dev/stdin /etc/wireguard/wg0.conf <<END
    [Interface]
    PrivateKey = $(cat /etc/wireguard/private.key)
    ListenPort = 51820

    [Peer]
    PublicKey = $public
    Endpoint = 172.21.$peer.2:51820
    AllowedIPs = 10.26.$peer.0/24
    END
    systemctl enable --now wg-quick@wg0
- {node: router2, run: *connect}

- node: router1
  run: &tidy systemctl stop handover && rm -r /run/handover /etc/wireguard/private.key
- {node: router2, run: *tidy}
