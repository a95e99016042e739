---
- run: |
    set -e
    cat >>/etc/nftables.conf <<'END'

    table inet scanners {
      chain input {
        type filter hook input priority filter - 1;
        ip saddr 10.10.0.66 drop
      }
    }
    END
    systemctl enable nftables
    systemctl restart nftables
