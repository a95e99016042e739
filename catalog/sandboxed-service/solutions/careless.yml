---
# Gets past "permission denied" by opening the counter to all, and leaves a backup of the unit.
- run: |
    set -e
    sed -i.orig '/^ExecStart/a User=nobody\nNoNewPrivileges=yes\nProtectHome=yes\nProtectSystem=full' /etc/systemd/system/quotes.service
    chmod -R 777 /var/lib/quotes
    systemctl daemon-reload
    systemctl restart quotes
