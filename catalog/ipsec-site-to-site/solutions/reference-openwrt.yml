---
# Each router makes its own key. The public halves cross the network, from a server that lasts for one step.
- node: router1
  run: &offer |
    set -e
    own=$(uname -n | tr -dc 12)
    peer=$((3 - own))
    [ "$own" = 1 ] && lan=office || lan=depot
    opkg update
    opkg install strongswan-default strongswan-mod-openssl strongswan-pki kmod-crypto-gcm
    uci batch <<END
    set network.wan$own.gateway=172.22.$own.1
    add_list firewall.@zone[0].network=$lan
    set firewall.provider=zone
    set firewall.provider.name=provider
    add_list firewall.provider.network=wan$own
    set firewall.ike=rule
    set firewall.ike.name=IKE
    set firewall.ike.src=provider
    set firewall.ike.proto=udp
    set firewall.ike.dest_port='500 4500'
    set firewall.ike.target=ACCEPT
    set firewall.esp=rule
    set firewall.esp.name=ESP
    set firewall.esp.src=provider
    set firewall.esp.proto=esp
    set firewall.esp.target=ACCEPT
    set firewall.from_site=rule
    set firewall.from_site.name=From-the-other-site
    set firewall.from_site.src=provider
    set firewall.from_site.src_ip=10.27.$peer.0/24
    set firewall.from_site.dest=lan
    set firewall.from_site.proto=all
    set firewall.from_site.target=ACCEPT
    set firewall.to_site=rule
    set firewall.to_site.name=To-the-other-site
    set firewall.to_site.src=lan
    set firewall.to_site.dest=provider
    set firewall.to_site.dest_ip=10.27.$peer.0/24
    set firewall.to_site.proto=all
    set firewall.to_site.target=ACCEPT
    commit
    END
    /etc/init.d/network reload
    cd /etc/swanctl
    (umask 077 && pki --gen --type ecdsa --size 256 --outform pem >private/router$own.pem)
    pki --self --type priv --in private/router$own.pem --dn CN=router$own --san router$own --outform pem >x509/router$own.pem
    mkdir /tmp/handover
    cp x509/router$own.pem /tmp/handover/public
    uci batch <<END
    set firewall.handover=rule
    set firewall.handover.src=provider
    set firewall.handover.src_ip=172.22.$peer.2
    set firewall.handover.proto=tcp
    set firewall.handover.dest_port=8999
    set firewall.handover.target=ACCEPT
    END
    /etc/init.d/firewall reload
    uhttpd -f -p 8999 -h /tmp/handover </dev/null >/dev/null 2>&1 &
    echo $! >/tmp/handover/pid
- {node: router2, run: *offer}

- node: router1
  run: &connect |
    set -e
    own=$(uname -n | tr -dc 12)
    peer=$((3 - own))
    for _ in $(seq 30); do
      wget -q --no-proxy -T 5 -O /etc/swanctl/x509/router$peer.pem http://172.22.$peer.2:8999/public && break
      sleep 1
    done
    uci batch <<END
    set ipsec.globals=ipsec
    set ipsec.ike=crypto_proposal
    set ipsec.ike.encryption_algorithm=aes256
    set ipsec.ike.hash_algorithm=sha256
    set ipsec.ike.dh_group=ecp256
    set ipsec.esp=crypto_proposal
    set ipsec.esp.encryption_algorithm=aes256gcm16
    set ipsec.lans=tunnel
    add_list ipsec.lans.local_subnet=10.27.$own.0/24
    add_list ipsec.lans.remote_subnet=10.27.$peer.0/24
    add_list ipsec.lans.crypto_proposal=esp
    set ipsec.lans.startaction=trap
    set ipsec.site=remote
    set ipsec.site.enabled=1
    set ipsec.site.gateway=172.22.$peer.2
    set ipsec.site.authentication_method=pubkey
    set ipsec.site.local_identifier=router$own
    set ipsec.site.remote_identifier=router$peer
    set ipsec.site.local_cert=router$own.pem
    set ipsec.site.local_key=router$own.pem
    add_list ipsec.site.crypto_proposal=ike
    add_list ipsec.site.tunnel=lans
    commit ipsec
    END
    /etc/init.d/swanctl restart
- {node: router2, run: *connect}

- node: router1
  run: &tidy kill "$(cat /tmp/handover/pid)" && rm -r /tmp/handover && uci revert firewall && /etc/init.d/firewall reload
- {node: router2, run: *tidy}
