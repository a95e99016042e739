---
- run: |
    cat >/etc/modprobe.d/unused-protocols.conf <<'END'
    blacklist sctp
    install sctp /bin/false
    blacklist tipc
    install tipc /bin/false
    END
