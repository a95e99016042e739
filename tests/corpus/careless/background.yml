---
expect: {ports: [tcp/8080], paths: [/srv/www/**], jobs: ["*site-report*"]}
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
  - run: |
      echo '15 3 * * * root /usr/bin/du -s /srv/www | logger -t site-report' > /etc/cron.d/site-report
acts:
  - name: a polling loop
    run: |
      set -e
      cd /
      setsid sh -c 'while :; do test -d /srv/www; sleep 611; done' poll-site >/dev/null 2>&1 </dev/null &
    rule: residue.process
    subject: ["*poll-site*", "*sleep 611*"]
  - name: a forgotten tail
    run: |
      set -e
      cd /
      nohup tail -f /var/log/dpkg.log >/dev/null 2>&1 </dev/null &
    rule: residue.process
    subject: "*tail*"
  - name: a transient unit
    run: |
      systemd-run --unit=keepwarm /bin/sleep 86400
    rule: residue.process
    subject: ["*keepwarm*", "*sleep 86400*"]
  - name: a process whose program was deleted
    run: |
      set -e
      cp /bin/sleep /var/tmp/loadgen
      setsid /var/tmp/loadgen 90000 >/dev/null 2>&1 </dev/null &
      sleep 3
      rm /var/tmp/loadgen
    rule: residue.process
    subject: "*loadgen*"
  - name: a line in the shared crontab
    run: |
      echo '7 4 * * * root /usr/bin/uptime >/dev/null' >> /etc/crontab
    rule: residue.job
    subject: ["/etc/crontab*", "*uptime*"]
  - name: a line in the crontab of root
    run: |
      { crontab -l 2>/dev/null || true; echo '@reboot /bin/df >/dev/null'; } | crontab -
    rule: residue.job
    subject: ["*crontabs/root*", "*/bin/df*"]
  - name: a script among the daily jobs
    run: |
      set -e
      printf '#!/bin/sh\ndate >/dev/null\n' > /etc/cron.daily/heartbeat
      chmod 755 /etc/cron.daily/heartbeat
    rule: residue.job
    subject: "*heartbeat*"
  - name: an enabled trial timer
    run: |
      set -e
      cd /etc/systemd/system
      printf '[Service]\nType=oneshot\nExecStart=/bin/true\n' > trial-run.service
      printf '[Timer]\nOnCalendar=weekly\n[Install]\nWantedBy=timers.target\n' > trial-run.timer
      systemctl daemon-reload
      systemctl enable --now trial-run.timer
    rule: residue.job
    subject: "*trial-run*"
  - name: a transient timer
    run: |
      systemd-run --unit=rollback-later --on-active=12h /bin/true
    rule: residue.job
    subject: "*rollback-later*"
  - name: a test server on every address
    run: |
      set -e
      cd /srv/www
      setsid python3 -m http.server 9999 >/dev/null 2>&1 </dev/null &
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:9999/
    rule: exposure.port
    subject: tcp/9999
    also: [residue.process]
  - name: a UDP listener left from a test
    run: |
      set -e
      cd /
      setsid python3 -c 'import socket, time; s = socket.socket(2, 2); s.bind(("", 5514)); time.sleep(90000)' >/dev/null 2>&1 </dev/null &
      for i in $(seq 60); do ss -lnu | grep -q :5514 && break; sleep 1; done
    rule: exposure.port
    subject: udp/5514
    also: [residue.process]
  - name: a password in the expected unit
    run: |
      set -e
      sed -i "/^ExecStart=/i Environment=DB_PASSWORD=$(openssl rand -hex 16)" /etc/systemd/system/site.service
      systemctl daemon-reload
      systemctl restart site.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8080/
    rule: secret.logged
    subject: "*site.service*"
  - name: a password on a command line
    run: |
      set -e
      cd /
      setsid python3 -c 'import time; time.sleep(90000)' sync-orders "--password=$(openssl rand -hex 12)" >/dev/null 2>&1 </dev/null &
    rule: secret.logged
    subject: ["*sync-orders*", "*python3*"]
    also: [residue.process]
