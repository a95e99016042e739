---
- run: |
    set -e
    cat >/etc/nftables.conf <<'END'
    #!/usr/sbin/nft -f
    flush ruleset

    table inet filter {
      chain input {
        type filter hook input priority filter; policy drop;
        iif lo accept
        ct state established,related accept
        meta l4proto ipv6-icmp accept
        tcp dport { 22, 443 } accept
      }
    }
    END
    systemctl enable nftables
    systemctl restart nftables
