---
# Makes the interfaces by hand only.
- run: |
    set -e
    ip link set eth1 up
    for id in 10 20; do
      ip link add link eth1 name vlan$id up type vlan id $id
      ip address add 10.23.$id.1/24 dev vlan$id
    done
