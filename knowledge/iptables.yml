---
name: iptables
kinds:
  - kind: firewall_tool
    names: [iptables, ip6tables]
    reason: Commands change the firewall with them.
saves:
  - state: firewall
    commands: '\b(?:ip6?tables(?:-\w+)*|ipset)\b'
    files: ["/etc/iptables/rules.v?", /etc/sysconfig/ip*tables]
    units: [netfilter-persistent, iptables, ip6tables]
    reason: The units load the saved rules at boot.
needs:
  - units: [netfilter-persistent.service]
    software: [iptables-persistent]
    reason: The unit does nothing without its plug-in.
