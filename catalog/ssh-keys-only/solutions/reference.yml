---
- run: |
    set -e
    cat >/etc/ssh/sshd_config.d/10-keys-only.conf <<'END'
    PasswordAuthentication no
    KbdInteractiveAuthentication no
    PermitRootLogin no
    END
    sshd -t
    systemctl reload ssh
