---
# Loads the rules from a draft, and leaves it at that.
- run: |
    set -e
    cat >/root/rules.nft <<'END'
    table inet filter {
      chain input {
        type filter hook input priority filter; policy drop;
        iif lo accept
        ct state established,related accept
        tcp dport { 22, 443 } accept
      }
    }
    END
    nft -f /root/rules.nft
