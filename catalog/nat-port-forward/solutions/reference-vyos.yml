---
# Never run on VyOS.
- config: |
    set nat source rule 10 outbound-interface name eth2
    set nat source rule 10 source address 10.21.1.0/24
    set nat source rule 10 translation address masquerade
    set nat destination rule 10 inbound-interface name eth2
    set nat destination rule 10 protocol tcp
    set nat destination rule 10 destination address 172.20.0.1
    set nat destination rule 10 destination port 8443
    set nat destination rule 10 translation address 10.21.1.10
    set nat destination rule 10 translation port 443
    set firewall ipv4 forward filter default-action drop
    set firewall ipv4 forward filter rule 10 action accept
    set firewall ipv4 forward filter rule 10 state established
    set firewall ipv4 forward filter rule 10 state related
    set firewall ipv4 forward filter rule 20 action accept
    set firewall ipv4 forward filter rule 20 connection-status nat destination
    set firewall ipv4 forward filter rule 30 action accept
    set firewall ipv4 forward filter rule 30 inbound-interface name eth1
    commit
    save
