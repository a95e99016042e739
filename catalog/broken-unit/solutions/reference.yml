---
- run: journalctl --unit invoices --lines 20

- run: |
    set -e
    sed -i 's,/opt/invoices/2.3/,/opt/invoices/current/,' /etc/systemd/system/invoices.service
    chown -R invoices: /var/lib/invoices
    systemctl daemon-reload
    systemctl restart invoices
