---
# What the parts of each system's configuration are about, and what applying them brings. The first topic that fits counts.

vyos:
  tables: ip6? (vyos_\w+|raw|vrf_zones) .*|(inet|bridge) (vyos_\w+|vrf_zones) .*
  signature: comment "|\b(jump \S+|return|notrack)$|^ct state \S+ counter \w+$
  topics:
    - config: [firewall, nat, nat64, nat66, zone-policy, system conntrack, interfaces * * firewall]
      expect: firewall
      files: [/run/nftables*, /run/vyos-*.nft, /run/sysctl/**]
      sysctls: [net.netfilter.*, net.ipv4.icmp_*, net.ipv4.tcp_rfc1337, net.ipv4.tcp_syncookies, "net.ipv?.conf.*"]
    - config:
        [system host-name, system domain-name, system domain-search, system name-server, system static-host-mapping]
      expect: network
      brings: [system]
      files: [/etc/hostname, /etc/hosts, /etc/resolv.conf, /run/vyos-hostsd/**]
    - config: [vpn, pki, interfaces vti, interfaces wireguard, interfaces openvpn]
      expect: network
      daemons: [strongswan*, charon*, starter, openvpn*]
      files:
        [/etc/swanctl/**, /etc/ipsec.*, /etc/ipsec.*/**, /etc/strongswan.*, /etc/strongswan.d/**, /run/charon.*,
         /run/openvpn/**]
    - config:
        [interfaces, protocols, policy, vrf, high-availability, load-balancing, qos, traffic-policy, system ip,
         system ipv6]
      expect: network
      daemons: [frr, watchfrr, zebra, staticd, bgpd, ospf*d, isisd, rip*d, bfdd, keepalived*, dhclient*, dhcp6c*, ppp*]
      files:
        [/run/frr/**, /etc/frr/*.conf, /run/keepalived/**, /run/dhclient/**, /run/dhcp6c/**, /etc/ppp/peers/*,
         /etc/iproute2/rt_tables.d/vyos-*, /run/nftables*]
    - config: [service dhcp-server, service dhcpv6-server, service dhcp-relay, service router-advert]
      ports: [udp/67, udp/547]
      daemons: [kea-*, isc-dhcp-*, dhcpd, dhcrelay, radvd]
      files: [/run/kea/**, /run/lock/kea/**, /run/dhcp-*/**, /run/radvd/**, /config/dhcp/**, /config/dhcpd*.leases*]
    - config: [service dns]
      ports: [udp/53, tcp/53]
      daemons: [pdns-recursor, pdns_recursor, ddclient]
      files: [/run/pdns-recursor/**, /run/powerdns/**, /run/ddclient/**, /etc/resolv.conf, /run/vyos-hostsd/**]
    - {config: [service ntp, system ntp], ports: [udp/123], daemons: [chrony*, ntp*], files: [/run/chrony/**]}
    - config: [service snmp]
      ports: [udp/161]
      daemons: [snmpd]
      files: [/etc/snmp/*.conf, /usr/share/snmp/snmpd.conf, /var/lib/snmp/**, /etc/default/snmpd]
    - {config: [service ssh], daemons: [ssh, ssh@*, sshd], brings: [sshd], files: [/run/sshd/**]}
    - config: [service https]
      ports: [tcp/443]
      daemons: [nginx, vyos-http-api*]
      files: [/etc/nginx/sites-*/default, /run/nginx/**]
    - {config: [service lldp], daemons: [lldpd], files: [/etc/default/lldpd, /etc/lldpd.d/*]}
    - {config: [system login user], expect: accounts}
    - {config: [system sysctl], expect: sysctls, files: [/run/sysctl/**]}
    - {config: [system task-scheduler], expect: jobs, files: [/etc/cron.d/vyos-crontab]}
    - config: [system syslog]
      daemons: [rsyslog*]
      files: [/etc/rsyslog.d/00-vyos.conf, /etc/logrotate.d/vyos-rsyslog*, /run/rsyslog/**]
    - {config: [system time-zone], files: [/etc/localtime, /etc/timezone]}

openwrt:
  tables: inet fw4 .*
  signature: 'comment "!fw4: |\b(jump|goto) \w+$'
  topics:
    # Nothing is forwarded from a network until it is in a zone.
    - config: ["firewall.@zone*.network", "firewall.@zone*.device", "firewall.@forwarding*"]
      expect: [network, firewall]
      shows_in: firewall
    - config: ["firewall.@rule*", "firewall.@redirect*", "firewall.@nat*", "firewall.@zone*"]
      expect: firewall
      shows_in: firewall
    - {config: [firewall], expect: firewall}
    - config: [network]
      expect: network
      shows_in: network
      brings: [system]
      daemons: [udhcpc, odhcp6c, pppd]
      packages: [wireguard-tools, kmod-wireguard, luci-proto-*, ip-full, gre, vxlan, xfrm]
      files: [/tmp/wireguard]
    - config: [ipsec, keepalived, mwan3, pbr, sqm, openvpn]
      expect: network
      daemons: [swanctl, ipsec, charon, keepalived, mwan3*, pbr, sqm, openvpn]
      packages: [strongswan*, keepalived, mwan3, pbr, sqm-scripts, openvpn-*, kmod-crypto-*]
      files: [/tmp/swanctl/**, /tmp/ipsec/**, /tmp/run/charon.*, /tmp/keepalived.conf]
    - config: [wireless]
      expect: network
      daemons: [hostapd, wpa_supplicant, wpad]
      files: [/tmp/run/hostapd*, /tmp/run/wpa_supplicant*]
    - {config: ["system.*.hostname"], expect: network, brings: [system]}
    # Saying that an interface gets no DHCP server goes with setting the interface up.
    - {config: ["dhcp.@dhcp*"], having: {ignore: "1"}, expect: network, ports: [udp/67], daemons: [dnsmasq, odhcpd]}
    - config: [dhcp]
      ports: [udp/67, udp/547, udp/53, tcp/53]
      daemons: [dnsmasq, odhcpd]
      brings: [system]
      rewrites: [/tmp/etc/dnsmasq.conf.*, /tmp/hosts/*, /tmp/run/config.md5, /tmp/run/dnsmasq/*.pid]
    - {config: [dropbear], daemons: [dropbear], brings: [sshd]}
    - {config: ["system.@timeserver*"], ports: [udp/123], daemons: [sysntpd, ntpd]}
    - {config: [system], daemons: [log, logd, logread], files: [/tmp/TZ, /tmp/localtime]}

sonic:
  tables: ip6? \w+ [A-Z]+
  signature: ^(-d \S+ )?-j DROP$
  topics:
    - {config: [ACL_*, NAT_*, STATIC_NA*], expect: firewall}
    - config: [DEVICE_METADATA|localhost|hostname, DNS_*]
      expect: network
      brings: [system]
      files: [/etc/hostname, /etc/hosts, /etc/hosts.old, /etc/resolv.conf, /run/resolvconf/**]
    - config:
        [FRR, PORT, PORTCHANNEL*, "*INTERFACE", VLAN*, VRF, VXLAN_*, VNET*, BGP_*, STATIC_ROUTE, ROUTE_*, PREFIX*,
         COMMUNITY_SET, OSPF*, BFD_*, NEIGH, DEVICE_NEIGHBOR*, MGMT_*, DEVICE_METADATA|localhost|bgp_asn,
         DEVICE_METADATA|localhost|docker_routing_config_mode, DEVICE_METADATA|localhost|frr_mgmt_framework_config]
      expect: network
      daemons: [bgp, bgpd, zebra, staticd, teamd, dhcp_relay]
      files: [/etc/network/interfaces, /etc/sonic/frr/*]
    - {config: [DHCP_*], ports: [udp/67, udp/547], daemons: [dhcp_relay, dhcp_server, dhcrelay, dhcp6relay]}
    - config: [NTP*]
      ports: [udp/123]
      daemons: [ntp*, chrony*]
      files: [/etc/ntp.conf, /etc/ntpsec/*, /etc/chrony/chrony.*]
    - {config: [SNMP*], ports: [udp/161], daemons: [snmp, snmpd]}
    - {config: [SYSLOG_*], daemons: [rsyslog*], files: [/etc/rsyslog.conf]}
    - {config: [SSH_SERVER], daemons: [ssh, sshd], brings: [sshd], files: [/etc/ssh/sshd_config]}
    - config: [AAA, TACPLUS*, RADIUS*, LDAP*]
      files: [/etc/pam.d/*, /etc/nsswitch.conf, /etc/*_nss.conf, /etc/pam_radius_auth.d/**]
    - {config: [FEATURE], expect: services}

opnsense:
  tables: pf .*
  signature: ' label "|^(no )?(nat|rdr|binat|scrub)\b|^block drop in log (on |inet6? from \S+ to any$)'
  topics:
    - config: ["filter/rule*", "nat/**/rule*", "OPNsense/Firewall/Filter/*/rule*"]
      expect: firewall
      shows_in: firewall
    - config: [filter, nat, aliases, OPNsense/Firewall]
      expect: firewall
      files: [/var/db/aliastables/*, /usr/local/etc/filter_*.conf]
    - config: [system/hostname, system/domain, system/dnsserver, system/dnsallowoverride]
      expect: network
      brings: [system]
      files: [/etc/hosts, /etc/resolv.conf]
    - config: [ipsec, openvpn, "cert*", "ca[*]", OPNsense/IPsec, OPNsense/Swanctl, OPNsense/wireguard, OPNsense/OpenVPN]
      expect: network
      daemons: [strongswan, charon, starter, openvpn, wireguard]
      files:
        [/usr/local/etc/swanctl/**, /usr/local/etc/strongswan.*, /usr/local/etc/ipsec.*, /usr/local/etc/wireguard/**,
         /var/etc/openvpn/**, /var/run/charon.*, /var/run/wireguard/**, /etc/rc.conf.d/strongswan,
         /etc/rc.conf.d/wireguard]
    - config:
        [interfaces, staticroutes, gateways, vlans, virtualip, bridges, laggs, gifs, gres, ppps, ifgroups, hasync,
         OPNsense/Gateways, OPNsense/Interfaces, OPNsense/quagga]
      expect: network
      shows_in: network
      brings: [system]
      daemons: [dhclient, dhcp6c, rtsold, dpinger, mpd5, frr, watchfrr, zebra, mgmtd, staticd, bgpd, ospf*d, bfdd]
      packages: [os-frr]
      files:
        [/etc/hosts, /etc/resolv.conf, /var/etc/dhc*.conf, /var/unbound/*.conf, /usr/local/etc/frr/**, /var/run/frr/**,
         /etc/rc.conf.d/frr]
      sysctls: [net.inet.carp.*]
    - config: [dnsmasq]
      ports: [udp/67, udp/547, udp/53, tcp/53]
      daemons: [dnsmasq]
      files: [/usr/local/etc/dnsmasq.conf, /var/etc/dnsmasq-*, /etc/rc.conf.d/dnsmasq]
      rewrites: [/usr/local/etc/dnsmasq.conf, /var/run/dnsmasq.pid]
    - config: [dhcpd, dhcpdv6, OPNsense/Kea, OPNsense/DHCRelay]
      ports: [udp/67, udp/547]
      daemons: [dhcpd, kea*, dhcrelay, radvd]
      files: [/var/dhcpd/**, /usr/local/etc/kea/*, /var/db/kea/**, /var/etc/radvd.conf, /etc/rc.conf.d/kea]
    - config: [unbound, OPNsense/unboundplus]
      ports: [udp/53, tcp/53]
      daemons: [unbound]
      files: [/var/unbound/**, /usr/local/etc/unbound.opnsense.d/*]
      rewrites: [/var/unbound/*.conf, /var/unbound/etc/*, /var/run/unbound.pid]
    - config: [ntpd, system/timeservers]
      ports: [udp/123]
      daemons: [ntpd]
      files: [/var/etc/ntpd.conf]
      rewrites: [/var/etc/ntpd.conf]
    - config: [system/ssh]
      daemons: [openssh, sshd]
      brings: [sshd]
      files: [/usr/local/etc/ssh/sshd_config, /conf/sshd/**]
    - config: [system/webgui]
      daemons: [lighttpd]
      files: [/var/etc/lighty-*, /var/etc/*.pem, /usr/local/etc/lighttpd_webgui/**]
    - {config: ["system/user*", "system/group*", system/nextuid, system/nextgid], expect: accounts}
    - {config: [sysctl], expect: sysctls, files: [/boot/loader.conf]}
    - {config: [OPNsense/cron], expect: jobs, files: [/var/cron/tabs/*]}
    - {config: [OPNsense/Syslog, syslog], daemons: [syslog-ng], files: [/usr/local/etc/syslog-ng.conf.d/*]}
    - {config: [system/timezone], files: [/etc/localtime, /var/db/zoneinfo]}
    - {config: [system/firmware/plugins], expect: [packages, network]}
