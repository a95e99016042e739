---
# Loads the rules, and does not save them.
- run: |
    nft -f - <<'END'
    table inet edge {
      chain prerouting {
        type nat hook prerouting priority dstnat;
        iifname eth2 tcp dport 8443 dnat ip to 10.21.1.10:443
      }
      chain postrouting {
        type nat hook postrouting priority srcnat;
        oifname eth2 masquerade
      }
    }
    END
