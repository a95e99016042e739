---
name: nftables
kinds:
  - kind: firewall_tool
    names: [nft, nftables, pfctl]
    reason: Commands change the firewall with them.
  - kind: protective_unit
    names: [nftables*]
    reason: It loads the firewall.
saves:
  - state: firewall
    commands: '\b(?:nft|pfctl)\b'
    files: [/etc/nftables.conf, /etc/sysconfig/nftables.conf, /etc/pf.conf]
    related: [/etc/nftables*/*, /etc/nftables*/*/*]
    units: [nftables, pf, pflog]
    reason: The unit loads one file at boot.
