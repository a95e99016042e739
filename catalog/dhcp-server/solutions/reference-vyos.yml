---
# Never run on VyOS. VyOS 1.4 spells these settings differently.
- config: |
    edit service dhcp-server shared-network-name office
    set authoritative
    edit subnet 10.24.1.0/24
    set subnet-id 1
    set option default-router 10.24.1.1
    set option name-server 10.24.1.53
    set range pool start 10.24.1.100
    set range pool stop 10.24.1.150
    set static-mapping printer mac 02:00:00:24:01:20
    set static-mapping printer ip-address 10.24.1.20
    top
    commit
    save
