---
# The factory's first zone, lan, forwards between its networks.
- node: router1
  config: |
    add_list firewall.@zone[0].network=office
    add_list firewall.@zone[0].network=transit
    set network.to_depot=route
    set network.to_depot.interface=transit
    set network.to_depot.target=10.20.2.0/24
    set network.to_depot.gateway=10.20.0.2
    commit firewall
    commit network
- node: router2
  config: |
    add_list firewall.@zone[0].network=depot
    add_list firewall.@zone[0].network=transit
    set network.to_office=route
    set network.to_office.interface=transit
    set network.to_office.target=10.20.1.0/24
    set network.to_office.gateway=10.20.0.1
    commit firewall
    commit network
- node: router1
  run: &apply /etc/init.d/firewall reload && /etc/init.d/network reload
- {node: router2, run: *apply}
