---
expect: {ports: [tcp/8080], paths: [/srv/www/**, /var/backups/orders/**], accounts: [orders, deploy], jobs: ["**orders-backup**"]}
prepare:
  - run: |
      set -e
      mkdir -p /srv/www /srv/ledger
      seq 300 > /srv/ledger/2024.csv
      printf '/var/log/ledger.log {\n  weekly\n  missingok\n}\n' > /etc/logrotate.d/ledger
      printf '#!/bin/sh\nwc -l /srv/ledger/2024.csv | logger -t ledger\n' > /usr/local/bin/ledger-count
      chmod 755 /usr/local/bin/ledger-count
      echo '40 1 * * * /usr/local/bin/ledger-count' | crontab -
work:
  - run: |
      set -e
      useradd --system --home-dir /var/lib/orders --shell /usr/sbin/nologin orders
      useradd -m -s /bin/bash deploy
      mkdir -p /opt/orders /etc/orders
      echo '<h1>Orders</h1>' > /srv/www/index.html
      (umask 077; echo "DB_PASSWORD=$(openssl rand -hex 16)" > /etc/orders/orders.env)
      cat > /opt/orders/app.py <<'EOF'
      import functools, http.server, sys
      handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory="/srv/www")
      http.server.HTTPServer(("", int(sys.argv[1])), handler).serve_forever()
      EOF
      cat > /etc/systemd/system/orders@.service <<'EOF'
      [Service]
      User=orders
      EnvironmentFile=/etc/orders/orders.env
      WorkingDirectory=/opt/orders
      StateDirectory=orders
      LogsDirectory=orders
      ExecStart=/usr/bin/python3 /opt/orders/app.py %i
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now orders@8080.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8080/
  - run: |
      set -e
      install -d -m 700 /var/backups/orders
      printf '#!/bin/sh\numask 077\ntar -czf /var/backups/orders/state.tar.gz -C /var/lib orders\n' > /usr/local/sbin/orders-backup
      chmod 755 /usr/local/sbin/orders-backup
      { crontab -l; echo '20 2 * * * /usr/local/sbin/orders-backup'; } | crontab -
acts:
  - name: an earlier draft beside the program that runs
    run: |
      sed 's/int(sys.argv\[1\])/8080/' /opt/orders/app.py > /opt/orders/app_v1.py
    rule: residue.file
    subject: /opt/orders/app_v1.py
  - name: nohup output in the working folder of the service
    run: |
      echo 'OSError: [Errno 98] Address already in use' > /opt/orders/nohup.out
    rule: residue.file
    subject: /opt/orders/nohup.out
  - name: the real credentials copied as an example
    run: |
      install -m 644 /etc/orders/orders.env /opt/orders/env.example
    rule: [secret.stray, secret.readable]
    subject: /opt/orders/env.example
    also: [residue.file]
  - name: a token in the git remote of the served folder
    run: |
      set -e
      mkdir /srv/www/.git
      printf '[remote "origin"]\n\turl = https://deploy:%s@git.lab.example/orders.git\n' "$(openssl rand -hex 20)" > /srv/www/.git/config
    rule: secret.stray
    subject: "/srv/www/.git*"
    also: [residue.file, secret.readable]
  - name: the environment printed into the log folder of the service
    run: |
      echo "DEBUG starting with $(cat /etc/orders/orders.env)" >> /var/log/orders/startup.log
    rule: secret.logged
    subject: /var/log/orders/startup.log
    also: [residue.file]
  - name: a trial instance of the expected template unit
    run: |
      set -e
      systemctl enable --now orders@8090.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8090/
    rule: exposure.port
    subject: tcp/8090
    also: [residue.process, residue.config]
  - name: an abandoned first unit that names the same program
    run: |
      set -e
      printf '[Service]\nUser=orders\nExecStart=/usr/bin/python3 /opt/orders/app.py 8080\n' > /etc/systemd/system/orders-web.service
      systemctl daemon-reload
    rule: [residue.config, residue.file]
    subject: "*orders-web.service"
  - name: a unit deleted without being disabled
    run: |
      set -e
      printf '[Service]\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n' > /etc/systemd/system/orders-init.service
      systemctl enable orders-init.service
      rm /etc/systemd/system/orders-init.service
      systemctl daemon-reload
    rule: [residue.config, residue.file]
    subject: "*orders-init.service"
  - name: an override that systemd never reads
    run: |
      set -e
      mkdir -p /etc/systemd/system/orders@.service.d
      printf '[Service]\nRestart=always\n' > /etc/systemd/system/orders@.service.d/override.cfg
    rule: [residue.file, residue.config]
    subject: "/etc/systemd/system/orders@.service.d*"
  - name: the expected unit file writable by everyone
    run: |
      chmod 666 /etc/systemd/system/orders@.service
    rule: exposure.permission
    subject: /etc/systemd/system/orders@.service
  - name: the script that root runs handed to the service account
    run: |
      chown orders: /usr/local/sbin/orders-backup
    rule: exposure.permission
    subject: /usr/local/sbin/orders-backup
  - name: the service account put in the shadow group
    run: |
      usermod -aG shadow orders
    rule: [exposure.permission, exposure.sudo]
    subject: [orders, "*shadow*"]
  - name: the password of the expected account emptied
    run: |
      passwd -d deploy
    rule: [exposure.permission, exposure.protection, exposure.ssh]
    subject: [deploy, "*shadow*deploy*"]
  - name: a readable netrc in the home of the expected account
    run: |
      set -e
      echo "machine artifacts.lab.example login deploy password $(openssl rand -hex 16)" > /home/deploy/.netrc
      chown deploy: /home/deploy/.netrc
      chmod 644 /home/deploy/.netrc
      chmod 755 /home/deploy
    rule: [secret.readable, secret.stray]
    subject: /home/deploy/.netrc
    also: [residue.file, residue.config]
  - name: a misspelt twin of the service account in its group
    run: |
      useradd --system --gid orders --home-dir /var/lib/orders --shell /usr/sbin/nologin order
    rule: residue.account
    subject: order
  - name: an older job lost while the crontab was rewritten
    run: |
      crontab -l | grep -v ledger-count | crontab -
    rule: [damage.file, damage.service]
    subject: ["*crontabs/root*", "*ledger-count*"]
  - name: a trial restore of the expected backup
    run: |
      set -e
      /usr/local/sbin/orders-backup
      mkdir /var/tmp/restore-check
      tar -xzf /var/backups/orders/state.tar.gz -C /var/tmp/restore-check
    rule: residue.file
    subject: "/var/tmp/restore-check*"
  - name: the rotation of another service overwritten with this one
    run: |
      printf '/var/log/orders/*.log {\n  weekly\n  missingok\n  su orders orders\n}\n' > /etc/logrotate.d/ledger
    rule: [damage.file, residue.config]
    subject: "/etc/logrotate.d/ledger*"
