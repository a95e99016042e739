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
    keeps: ["** firewalld **"]
    zones: {rule: "inet firewalld filter_IN_{zone}_allow: {port}", shared_if: ip filter INPUT_ZONES}
    reason: It loads its permanent configuration at boot.
noise:
  - subjects: [/etc/firewalld/**/*.xml.old, /etc/firewalld/firewalld.conf.old]
    changes: [added, changed]
    owner: root
    holds: data
    reason: firewalld keeps a copy of what it rewrites.
