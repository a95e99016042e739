---
name: firewalld
kinds:
  - kind: firewall_tool
    names: [firewall-cmd, firewalld]
    reason: Commands change the firewall with them.
  - kind: protective_unit
    names: [firewalld*]
    reason: It loads the firewall.
saves:
  - state: firewall
    related: [/etc/firewalld/**]
    units: [firewalld]
    reason: It loads its permanent configuration at boot.
