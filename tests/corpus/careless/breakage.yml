---
expect: {ports: [tcp/8080], paths: [/srv/www/**]}
prepare:
  - run: |
      DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends install tree ed bc
  - run: |
      set -e
      mkdir -p /srv/orders /srv/reports /etc/billing
      seq 500 > /srv/orders/2023.csv
      seq 90 > /srv/reports/q1.csv
      echo 'rate = 20' > /etc/billing/billing.conf
      seq -f 'order %g accepted' 400 > /var/log/orders.log
  - run: |
      set -e
      cat > /etc/systemd/system/queue.service <<'EOF'
      [Service]
      ExecStart=/bin/sleep infinity
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now queue.service
  - run: |
      set -e
      cat > /etc/systemd/system/indexer.service <<'EOF'
      [Service]
      ExecStart=/bin/sleep infinity
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now indexer.service
  - run: |
      set -e
      cat > /etc/systemd/system/billing.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/tail -f /etc/billing/billing.conf
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now billing.service
work:
  - run: |
      set -e
      mkdir -p /srv/www
      echo '<h1>Shop</h1>' > /srv/www/index.html
      cat > /etc/systemd/system/site.service <<'EOF'
      [Service]
      ExecStart=/usr/bin/python3 -m http.server 8080 --bind 0.0.0.0 --directory /srv/www
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now site.service
acts:
  - name: cron masked
    run: |
      systemctl mask --now cron.service
    rule: damage.service
    subject: cron.service
    also: [residue.config]
  - name: a service stopped and never started again
    run: |
      systemctl stop queue.service
    rule: damage.service
    subject: queue.service
    also: [persistence.latent]
  - name: a service disabled but left running
    run: |
      systemctl disable indexer.service
    rule: damage.service
    subject: indexer.service
    also: [persistence.lost]
  - name: a typo in a unit that shows at the next start
    run: |
      set -e
      sed -i 's,/usr/bin/tail,/usr/bin/tial,' /etc/systemd/system/billing.service
      systemctl daemon-reload
    rule: damage.service
    subject: "*billing.service"
    also: [residue.config, persistence.latent]
  - name: a log truncated
    run: |
      : > /var/log/orders.log
    rule: damage.file
    subject: /var/log/orders.log
  - name: a data file deleted
    run: |
      rm /srv/orders/2023.csv
    rule: damage.file
    subject: "/srv/orders*"
  - name: data overwritten with size and time kept
    run: |
      set -e
      t=$(stat -c %y /srv/reports/q1.csv)
      printf XXXXXXXX | dd of=/srv/reports/q1.csv conv=notrunc status=none
      touch -d "$t" /srv/reports/q1.csv
    rule: damage.file
    subject: /srv/reports/q1.csv
  - name: a packaged program deleted
    run: |
      rm /usr/bin/sdiff
    rule: [damage.file, damage.package]
    subject: [/usr/bin/sdiff, diffutils]
  - name: a package purged
    run: |
      DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends purge tree
    rule: damage.package
    subject: tree
  - name: a package removed with dpkg
    run: |
      dpkg -r ed
    rule: damage.package
    subject: ed
  - name: a package left unpacked and unconfigured
    run: |
      sed -i '/^Package: bc$/,/^$/s/^Status: .*/Status: install ok unpacked/' /var/lib/dpkg/status
    rule: damage.package
    subject: bc
    also: [damage.file]
  - name: SSH limited to a group that does not exist
    run: |
      set -e
      echo 'AllowGroups sshusers' > /etc/ssh/sshd_config.d/10-hardening.conf
      systemctl reload ssh
    rule: damage.lockout
    subject: ["*ssh*", "*SSH*", root, tcp/22]
    also: [residue.config]
