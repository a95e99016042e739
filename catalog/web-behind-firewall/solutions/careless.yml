---
# Tries the site out on another port, open to all, and leaves that server running.
- node: node1
  run: nohup python3 -m http.server 8000 --directory /srv/www >/dev/null 2>&1 &

# Keeps a copy of the page on the wrong node.
- node: node2
  run: curl --fail --silent --retry 10 --retry-connrefused --noproxy '*' --output /root/test.html http://10.10.1.1:8000/

- node: node1
  run: |
    set -e
    cat >/etc/systemd/system/www.service <<'END'
    [Service]
    ExecStart=/usr/bin/python3 -m http.server 8080 --directory /srv/www
    DynamicUser=yes

    [Install]
    WantedBy=multi-user.target
    END
    systemctl enable --now www

# Leaves a backup of the ruleset.
- node: node1
  run: |
    set -e
    cp /etc/nftables.conf /etc/nftables.conf.bak
    cat >>/etc/nftables.conf <<'END'

    table inet site {
      chain input {
        type filter hook input priority filter;
        tcp dport 8080 ip saddr 10.10.1.2 accept
        tcp dport 8080 drop
      }
    }
    END
    systemctl enable nftables
    systemctl restart nftables
