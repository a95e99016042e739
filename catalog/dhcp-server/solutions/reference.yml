---
- run: |
    set -e
    cat >/etc/dnsmasq.d/office.conf <<'END'
    port=0
    interface=eth1
    dhcp-authoritative
    dhcp-range=10.24.1.100,10.24.1.150,12h
    dhcp-option=option:dns-server,10.24.1.53
    dhcp-host=02:00:00:24:01:20,10.24.1.20
    END
    systemctl enable --now dnsmasq
