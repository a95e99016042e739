---
# Takes notes, and leaves them.
- node: node1
  run: sysctl net.ipv4.conf >/root/sysctl-before.txt

- node: node1
  run: |
    cat >/etc/sysctl.d/60-network-hardening.conf <<'END'
    net.ipv4.conf.*.accept_redirects = 0
    net.ipv4.conf.*.send_redirects = 0
    net.ipv4.conf.*.rp_filter = 2
    net.ipv4.conf.*.log_martians = 1
    END

# Corrects the mode, and leaves the first attempt as a backup.
- node: node1
  run: sed -i.bak 's/rp_filter = 2/rp_filter = 1/' /etc/sysctl.d/60-network-hardening.conf

- node: node1
  run: systemctl restart systemd-sysctl
