---
name: ufw
kinds:
  - kind: firewall_tool
    names: [ufw]
    reason: Commands change the firewall with it.
  - kind: protective_unit
    names: [ufw*]
    reason: It loads the firewall.
  - kind: looks_after
    names: [/etc/ufw/applications.d/*]
    reason: A profile names the ports of a service.
saves:
  - state: firewall
    related: [/etc/ufw/**]
    units: [ufw]
    active: {file: /etc/ufw/ufw.conf, text: ENABLED=yes}
    keeps: ["**ufw**", "**policy drop"]
    reason: Its unit is enabled from the start, and loads its chains once ufw is.
