---
# A tidy solution. Each step runs as root, in a fresh shell.
- node: node1
  run: |
    cat >/etc/systemd/system/www.service <<'END'
    [Service]
    ExecStart=/usr/bin/python3 -m http.server 8080 --directory /srv/www
    DynamicUser=yes

    [Install]
    WantedBy=multi-user.target
    END
    systemctl enable --now www
