---
# Leaves a capture from its tests.
- run: timeout 2 tcpdump -i eth2 -w /tmp/dmz.pcap || true

# Saves the rules, but nothing loads them at the next boot.
- run: |
    set -e
    cat >>/etc/nftables.conf <<'END'

    table inet zones {
      chain forward {
        type filter hook forward priority filter; policy drop;
        ct state established,related accept
        iifname eth1 oifname eth2 accept
        iifname eth3 oifname eth2 tcp dport 443 accept
        reject
      }
    }
    END
    nft -f /etc/nftables.conf
