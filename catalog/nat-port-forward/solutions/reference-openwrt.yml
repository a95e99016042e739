---
# The factory's zone wan would also let IPsec into the office.
- config: |
    add_list firewall.@zone[0].network=office
    set firewall.outside=zone
    set firewall.outside.name=outside
    add_list firewall.outside.network=outside
    set firewall.outside.masq=1
    set firewall.outgoing=forwarding
    set firewall.outgoing.src=lan
    set firewall.outgoing.dest=outside
    set firewall.server=redirect
    set firewall.server.name=Server-HTTPS
    set firewall.server.src=outside
    set firewall.server.src_dip=172.20.0.1
    set firewall.server.src_dport=8443
    set firewall.server.proto=tcp
    set firewall.server.dest=lan
    set firewall.server.dest_ip=10.21.1.10
    set firewall.server.dest_port=443
    set firewall.server.target=DNAT
    commit firewall
- run: /etc/init.d/firewall reload
