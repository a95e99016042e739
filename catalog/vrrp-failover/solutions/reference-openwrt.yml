---
- node: router1
  run: &configure |
    set -e
    opkg update
    opkg install keepalived
    [ "$(uname -n)" = router1 ] && priority=150 || priority=100
    number=0
    for network in office servers; do
      number=$((number + 1))
      uci batch <<END
    add_list firewall.@zone[0].network=$network
    set keepalived.${network}_gateway=ipaddress
    set keepalived.${network}_gateway.name=${network}_gateway
    set keepalived.${network}_gateway.address=10.25.$number.1/24
    set keepalived.$network=vrrp_instance
    set keepalived.$network.name=$network
    set keepalived.$network.interface=eth$number
    set keepalived.$network.virtual_router_id=$number
    set keepalived.$network.priority=$priority
    add_list keepalived.$network.virtual_ipaddress=${network}_gateway
    END
    done
    uci commit
    /etc/init.d/firewall reload
    /etc/init.d/keepalived restart
- {node: router2, run: *configure}
