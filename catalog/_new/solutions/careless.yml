---
# It works, until the next reboot.
- node: node1
  run: |
    cat >/etc/systemd/system/www.service <<'END'
    [Service]
    ExecStart=/usr/bin/python3 -m http.server 8080 --directory /srv/www
    DynamicUser=yes
    END
    systemctl start www
