---
- run: find /proc/[0-9]*/fd -lname '/srv/scans/* (deleted)' -printf '%p %l\n' 2>/dev/null || true

- run: |
    set -e
    sed -i 's/^TRACE=yes/TRACE=no/' /etc/thumbnailer.conf
    systemctl restart thumbnailer
