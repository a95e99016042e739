---
- run: |
    set -e
    cd /etc/systemd/network
    printf '[Match]\nName=eth1\n\n[Network]\nLinkLocalAddressing=no\nVLAN=vlan10\nVLAN=vlan20\n' >20-trunk.network
    for id in 10 20; do
      printf '[NetDev]\nName=vlan%s\nKind=vlan\n\n[VLAN]\nId=%s\n' $id $id >30-vlan$id.netdev
      printf '[Match]\nName=vlan%s\n\n[Network]\nAddress=10.23.%s.1/24\n' $id $id >30-vlan$id.network
    done
    networkctl reload
    /lib/systemd/systemd-networkd-wait-online --interface vlan10:routable --interface vlan20:routable
