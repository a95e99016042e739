---
# Wins the space back by throwing the log away.
- run: ": >/var/log/orders/access.log"

- run: |
    cat >/etc/logrotate.d/orders <<'END'
    /var/log/orders/access.log {
      daily
      rotate 7
      compress
      copytruncate
    }
    END

# Restarts the service every night, to be sure.
- run: echo '0 3 * * * root systemctl restart orders' >/etc/cron.d/restart-orders
