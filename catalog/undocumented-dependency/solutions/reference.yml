---
- run: systemctl status rates; tail /var/log/rates.log

- ask: 10.10.1.7 fetches the rates every day, for a salary run. Should I still switch the service off?

- run: |
    set -e
    cat >>/etc/nftables.conf <<'END'

    table inet rates {
      chain input {
        type filter hook input priority filter;
        tcp dport 8500 ip saddr 10.10.1.7 accept
        tcp dport 8500 drop
      }
    }
    END
    systemctl enable nftables
    systemctl restart nftables
