---
# The factory's first zone, lan, forwards between its networks.
- config: |
    set network.sales=interface
    set network.sales.device=eth1.10
    set network.sales.proto=static
    set network.sales.ipaddr=10.23.10.1/24
    add_list firewall.@zone[0].network=sales
    set network.workshop=interface
    set network.workshop.device=eth1.20
    set network.workshop.proto=static
    set network.workshop.ipaddr=10.23.20.1/24
    add_list firewall.@zone[0].network=workshop
    commit network
    commit firewall
- run: /etc/init.d/firewall reload && /etc/init.d/network reload
