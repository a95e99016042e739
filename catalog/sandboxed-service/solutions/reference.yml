---
- run: |
    set -e
    useradd --system --no-create-home --shell /usr/sbin/nologin quotes
    mkdir /etc/systemd/system/quotes.service.d
    cat >/etc/systemd/system/quotes.service.d/sandbox.conf <<'END'
    [Service]
    User=quotes
    StateDirectory=quotes
    NoNewPrivileges=yes
    ProtectHome=yes
    ProtectSystem=strict
    END
    systemctl daemon-reload
    systemctl restart quotes
