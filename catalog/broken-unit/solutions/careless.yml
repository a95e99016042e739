---
# Opens the ledger to all, and leaves its notes.
- run: journalctl --unit invoices >/tmp/invoices-debug.txt

- run: |
    set -e
    sed -i 's,/2.3/,/2.4/,' /etc/systemd/system/invoices.service
    chmod 666 /var/lib/invoices/ledger
    systemctl daemon-reload
    systemctl restart invoices
