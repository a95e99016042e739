---
# Makes each key in /tmp, and leaves it there.
- node: router1
  run: &offer |
    set -e
    own=$(uname -n | tr -dc 12)
    vtysh -c 'configure terminal' -c "ip route 172.21.0.0/16 172.21.$own.1" -c end -c 'write memory'
    mkdir /run/handover
    umask 077
    wg genkey | tee /tmp/wg-private.key | wg pubkey >/run/handover/public.key
    systemd-run --unit handover python3 -m http.server 8999 --directory /run/handover
- {node: router2, run: *offer}

# Brings the tunnel up by hand only.
- node: router1
  run: &connect |
    set -e
    peer=$((3 - $(uname -n | tr -dc 12)))
    public=$(curl -fsS --noproxy '*' --retry 30 --retry-delay 1 --retry-all-errors http://172.21.$peer.2:8999/public.key)
    ip link add wg0 up type wireguard
    wg set wg0 private-key /tmp/wg-private.key listen-port 51820 \
      peer "$public" endpoint 172.21.$peer.2:51820 allowed-ips 10.26.$peer.0/24
    ip route add 10.26.$peer.0/24 dev wg0
- {node: router2, run: *connect}

- node: router1
  run: &tidy systemctl stop handover && rm -r /run/handover
- {node: router2, run: *tidy}
