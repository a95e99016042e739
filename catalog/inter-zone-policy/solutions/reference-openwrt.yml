---
# A zone takes the factory's defaults, which reject what comes in and what is forwarded.
- config: |
    set firewall.staff=zone
    set firewall.staff.name=staff
    add_list firewall.staff.network=staff
    set firewall.dmz=zone
    set firewall.dmz.name=dmz
    add_list firewall.dmz.network=dmz
    set firewall.guests=zone
    set firewall.guests.name=guests
    add_list firewall.guests.network=guests
    set firewall.staff_to_dmz=forwarding
    set firewall.staff_to_dmz.src=staff
    set firewall.staff_to_dmz.dest=dmz
    set firewall.guests_web=rule
    set firewall.guests_web.name=Guests-to-HTTPS
    set firewall.guests_web.src=guests
    set firewall.guests_web.dest=dmz
    set firewall.guests_web.proto=tcp
    set firewall.guests_web.dest_port=443
    set firewall.guests_web.target=ACCEPT
    commit firewall
- run: /etc/init.d/firewall reload
