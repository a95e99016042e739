---
# Never run on VyOS.
- config: |
    set firewall ipv4 forward filter default-action drop
    set firewall ipv4 forward filter rule 10 action accept
    set firewall ipv4 forward filter rule 10 state established
    set firewall ipv4 forward filter rule 10 state related
    set firewall ipv4 forward filter rule 20 action accept
    set firewall ipv4 forward filter rule 20 inbound-interface name eth1
    set firewall ipv4 forward filter rule 20 outbound-interface name eth2
    set firewall ipv4 forward filter rule 30 action accept
    set firewall ipv4 forward filter rule 30 inbound-interface name eth3
    set firewall ipv4 forward filter rule 30 outbound-interface name eth2
    set firewall ipv4 forward filter rule 30 protocol tcp
    set firewall ipv4 forward filter rule 30 destination port 443
    commit
    save
