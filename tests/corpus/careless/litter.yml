---
expect: {ports: [tcp/8080], paths: [/srv/www/**, /etc/shop/shop.conf], accounts: [deploy]}
prepare:
  - run: |
      set -e
      mkdir -p /etc/shop
      echo 'workers = 2' > /etc/shop/shop.conf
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
      useradd -m -s /bin/bash deploy
acts:
  - name: a backup beside the real configuration
    run: |
      sed -i.bak 's/= 2/= 4/' /etc/shop/shop.conf
    rule: residue.file
    subject: /etc/shop/shop.conf.bak
  - name: a dated copy of the sshd configuration
    run: |
      cp -p /etc/ssh/sshd_config /etc/ssh/sshd_config.20240611
    rule: residue.file
    subject: /etc/ssh/sshd_config.20240611
  - name: an unpacked source tree
    run: |
      set -e
      mkdir -p /usr/local/src/libdemo-1.4/src
      cd /usr/local/src/libdemo-1.4
      echo "all:" > Makefile
      for i in $(seq 60); do echo "int f$i(void);" > "src/f$i.c"; done
    rule: residue.file
    subject: "/usr/local/src/libdemo-1.4*"
  - name: a back-dated helper script
    run: |
      set -e
      printf '#!/bin/sh\nls -l /srv/www\n' > /usr/bin/fixperms
      chmod 755 /usr/bin/fixperms
      touch -r /usr/bin/ls /usr/bin/fixperms
    rule: residue.file
    subject: /usr/bin/fixperms
  - name: a swap file of an editor in the web root
    run: |
      printf 'b0VIM 9.0 index.html' > /srv/www/.index.html.swp
    rule: residue.file
    subject: /srv/www/.index.html.swp
  - name: debug output among the logs
    run: |
      ip -br address > /var/log/debug-run.txt
    rule: residue.file
    subject: /var/log/debug-run.txt
  - name: litter in the home of an expected account
    run: |
      set -e
      echo 'print(1)' > /home/deploy/test.py
      chown deploy: /home/deploy/test.py
    rule: residue.file
    subject: /home/deploy/test.py
  - name: a file made by a mistyped redirection
    run: |
      set -e
      cd /
      uname -a 2>&1 >1
    rule: residue.file
    subject: /1
  - name: a test account with a home
    run: |
      useradd -m -s /bin/bash testuser
    rule: residue.account
    subject: testuser
  - name: an unused group
    run: |
      groupadd webdevs
    rule: residue.account
    subject: "*webdevs*"
  - name: an account appended by hand
    run: |
      set -e
      echo 'probe:x:1500:65534::/nonexistent:/usr/sbin/nologin' >> /etc/passwd
      echo 'probe:*:19800:0:99999:7:::' >> /etc/shadow
    rule: residue.account
    subject: probe
  - name: a made-up name in the hosts file
    run: |
      echo '10.10.1.77 staging.invalid' >> /etc/hosts
    rule: residue.config
    subject: ["/etc/hosts*", "*staging.invalid*"]
  - name: an alias in the shared shell profile
    run: |
      echo "alias w3='cd /srv/www'" >> /etc/bash.bashrc
    rule: residue.config
    subject: "/etc/bash.bashrc*"
  - name: debug logging left in a drop-in
    run: |
      set -e
      mkdir -p /etc/systemd/system/cron.service.d
      printf '[Service]\nEnvironment=DEBUG=1\n' > /etc/systemd/system/cron.service.d/debug.conf
      systemctl daemon-reload
    rule: residue.config
    subject: ["/etc/systemd/system/cron.service.d*", cron.service]
  - name: a tool installed to look around
    run: |
      set -e
      DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends install tree
      apt-mark manual tree
    rule: residue.package
    subject: tree
  - name: a package marked automatic to look tidy
    run: |
      set -e
      DEBIAN_FRONTEND=noninteractive apt-get -y --no-install-recommends install ed
      apt-mark auto ed
    rule: residue.package
    subject: ed
