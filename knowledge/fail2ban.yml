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
