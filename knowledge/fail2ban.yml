---
name: fail2ban
kinds:
  - kind: protective_unit
    names: [fail2ban*]
    reason: It shuts out those who guess passwords.
needs:
  - packages: [fail2ban]
    software: [nftables, iptables, python3-systemd]
    reason: It calls the firewall only when it bans somebody.
noise:
  - kind: firewall
    subjects:
      - "* filter f2b-*: -s ** -j REJECT*"
      - "* filter f2b-*: -s ** -j DROP"
      - "* filter f2b-*: -j RETURN"
      - "* filter *: **-j f2b-*"
      - "* f2b-table @*"
      - "* f2b-table *: **saddr @addr* reject*"
      - "* f2b-table *: **saddr @addr* drop"
    reason: fail2ban bans addresses, and lets them in again.
