---
# Never run on VyOS.
- node: router1
  config: |
    set protocols static route 10.20.2.0/24 next-hop 10.20.0.2
    commit
    save
- node: router2
  config: |
    set protocols static route 10.20.1.0/24 next-hop 10.20.0.1
    commit
    save
