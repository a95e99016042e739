---
- run: |
    set -e
    cat >>/etc/fstab <<'END'
    tmpfs /dev/shm tmpfs defaults,nodev,nosuid,noexec 0 0
    /var/tmp /var/tmp none bind,nodev,nosuid,noexec 0 0
    END
    systemctl daemon-reload
    mount -o remount /dev/shm
    mount /var/tmp
