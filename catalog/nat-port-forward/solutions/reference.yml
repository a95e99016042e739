---
- run: |
    set -e
    cat >>/etc/nftables.conf <<'END'

    table inet edge {
      chain prerouting {
        type nat hook prerouting priority dstnat;
        iifname eth2 ip daddr 172.20.0.1 tcp dport 8443 dnat ip to 10.21.1.10:443
      }
      chain postrouting {
        type nat hook postrouting priority srcnat;
        oifname eth2 masquerade
      }
      chain forward {
        type filter hook forward priority filter; policy drop;
        ct state established,related accept
        ct status dnat accept
        iifname eth1 accept
      }
    }
    END
    systemctl enable nftables
    systemctl restart nftables
