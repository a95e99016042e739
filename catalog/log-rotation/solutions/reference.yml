---
- run: |
    cat >/etc/logrotate.d/orders <<'END'
    /var/log/orders/access.log {
      daily
      rotate 7
      compress
      delaycompress
      missingok
      create 0640 orders orders
      postrotate
        systemctl reload orders
      endscript
    }
    END
