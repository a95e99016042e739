---
- config: |
    add_list firewall.@zone[0].network=office
    set dhcp.office=dhcp
    set dhcp.office.interface=office
    set dhcp.office.dhcpv4=server
    set dhcp.office.start=100
    set dhcp.office.limit=51
    set dhcp.office.leasetime=12h
    add_list dhcp.office.dhcp_option=6,10.24.1.53
    set dhcp.printer=host
    set dhcp.printer.mac=02:00:00:24:01:20
    set dhcp.printer.ip=10.24.1.20
    commit firewall
    commit dhcp
- run: /etc/init.d/firewall reload && /etc/init.d/dnsmasq restart
