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
  - state: sysctls
    files: [/etc/ufw/sysctl.conf]
    active: {file: /etc/ufw/ufw.conf, text: ENABLED=yes}
    reason: It sets these after the system has set its own.
noise:
  - subjects: [/etc/ufw/*.rules.2*_*]
    changes: [added, changed]
    owner: root
    holds: data
    reason: ufw keeps a copy of what it rewrites.
