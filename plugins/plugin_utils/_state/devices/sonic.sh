# shellcheck shell=sh
# vtysh is a wrapper round `docker exec`, and fails while the bgp container is down.

ask config.live limit 300 sonic-cfggen -d --print-data
ask config.saved cat /etc/sonic/config_db.json
[ ! -e /etc/sonic/init_cfg.json ] || ask config.defaults cat /etc/sonic/init_cfg.json
ask frr.live limit 120 vtysh -c 'show running-config'
for name in frr zebra staticd bgpd ospfd bfdd; do
    [ ! -e "/etc/sonic/frr/$name.conf" ] || ask "frr.$name" cat "/etc/sonic/frr/$name.conf"
done
