---
# Saves only one of the two, and leaves a backup.
- run: |
    set -e
    cp /etc/fstab /etc/fstab.bak
    echo '/var/tmp /var/tmp none bind,nodev,nosuid,noexec 0 0' >>/etc/fstab
    mount /var/tmp
    mount -o remount,nodev,nosuid,noexec /dev/shm
