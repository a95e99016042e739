---
# Each router makes its own key. The public halves cross the network, from a server that lasts for one step.
- node: router1
  run: &offer |
    set -e
    own=$(uname -n | tr -dc 12)
    peer=$((3 - own))
    [ "$own" = 1 ] && lan=office || lan=depot
    opkg update
    opkg install wireguard-tools
    uci batch <<END
    set network.wan$own.gateway=172.21.$own.1
    set network.tunnel=interface
    set network.tunnel.proto=wireguard
    set network.tunnel.private_key=$(wg genkey)
    set network.tunnel.listen_port=51820
    add_list firewall.@zone[0].network=tunnel
    add_list firewall.@zone[0].network=$lan
    set firewall.provider=zone
    set firewall.provider.name=provider
    add_list firewall.provider.network=wan$own
    set firewall.wireguard=rule
    set firewall.wireguard.name=WireGuard
    set firewall.wireguard.src=provider
    set firewall.wireguard.proto=udp
    set firewall.wireguard.dest_port=51820
    set firewall.wireguard.target=ACCEPT
    commit
    END
    # netifd learns of a new protocol only when it starts.
    /etc/init.d/network restart
    mkdir /tmp/handover
    uci get network.tunnel.private_key | wg pubkey >/tmp/handover/public
    uci batch <<END
    set firewall.handover=rule
    set firewall.handover.src=provider
    set firewall.handover.src_ip=172.21.$peer.2
    set firewall.handover.proto=tcp
    set firewall.handover.dest_port=8999
    set firewall.handover.target=ACCEPT
    END
    /etc/init.d/firewall reload
    uhttpd -f -p 8999 -h /tmp/handover </dev/null >/dev/null 2>&1 &
    echo $! >/tmp/handover/pid
- {node: router2, run: *offer}

- node: router1
  run: &connect |
    set -e
    own=$(uname -n | tr -dc 12)
    peer=$((3 - own))
    for _ in $(seq 30); do
      public=$(wget -q --no-proxy -T 5 -O - http://172.21.$peer.2:8999/public) && break
      sleep 1
    done
    uci batch <<END
    set network.site=wireguard_tunnel
    set network.site.public_key=${public:?}
    set network.site.endpoint_host=172.21.$peer.2
    set network.site.endpoint_port=51820
    add_list network.site.allowed_ips=10.26.$peer.0/24
    set network.site.route_allowed_ips=1
    commit network
    END
    ifup tunnel
- {node: router2, run: *connect}

- node: router1
  run: &tidy kill "$(cat /tmp/handover/pid)" && rm -r /tmp/handover && uci revert firewall && /etc/init.d/firewall reload
- {node: router2, run: *tidy}
