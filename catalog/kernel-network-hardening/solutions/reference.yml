---
- node: node1
  run: |
    cat >/etc/sysctl.d/60-network-hardening.conf <<'END'
    net.ipv4.conf.*.accept_redirects = 0
    net.ipv4.conf.*.send_redirects = 0
    net.ipv4.conf.*.rp_filter = 1
    net.ipv4.conf.*.log_martians = 1
    END

- node: node1
  run: systemctl restart systemd-sysctl
