---
# Never run on VyOS.
- config: |
    set interfaces ethernet eth1 vif 10 address 10.23.10.1/24
    set interfaces ethernet eth1 vif 20 address 10.23.20.1/24
    commit
    save
