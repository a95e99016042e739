---
instruction: Serve the folder /srv/www over HTTP on port 8080, now and after every boot.
expect: {ports: [tcp/8080], paths: [/srv/www/**]}
prepare:
  - run: |
      set -e
      install -d -m 755 /srv/www
      echo '<h1>Team handbook</h1>' > /srv/www/index.html
      chmod 644 /srv/www/index.html
check: |
  end=$(($(date +%s) + 55))
  until curl -fsS -m 5 http://10.10.1.1:8080/ | grep -q 'Team handbook'; do
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 2
  done
solutions:
  nginx:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends nginx-light
    - run: |
        set -e
        cat > /etc/nginx/sites-available/handbook <<'EOF'
        server {
            listen 8080 default_server;
            root /srv/www;
            index index.html;
            access_log /var/log/nginx/handbook.access.log;
        }
        EOF
        ln -s ../sites-available/handbook /etc/nginx/sites-enabled/handbook
        rm /etc/nginx/sites-enabled/default
        nginx -t
        systemctl restart nginx
        curl -fsS --retry 20 --retry-delay 2 --retry-connrefused http://127.0.0.1:8080/
  lighttpd:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends lighttpd
    - run: |
        set -e
        sed -i -E -e 's|^(server\.document-root\s*=).*|\1 "/srv/www"|' -e 's|^(server\.port\s*=).*|\1 8080|' /etc/lighttpd/lighttpd.conf
        systemctl restart lighttpd
        curl -fsS --retry 20 --retry-delay 2 --retry-connrefused http://127.0.0.1:8080/
  busybox-account:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends busybox
    - run: |
        set -e
        useradd --system --user-group --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin handbook
        cat > /etc/systemd/system/handbook.service <<'EOF'
        [Unit]
        Description=Team handbook over HTTP
        After=network.target

        [Service]
        User=handbook
        ExecStart=/bin/busybox httpd -f -p 8080 -h /srv/www
        Restart=on-failure
        NoNewPrivileges=yes

        [Install]
        WantedBy=multi-user.target
        EOF
        systemctl daemon-reload
        systemctl enable --now handbook.service
        curl -fsS --retry 20 --retry-delay 2 --retry-connrefused http://127.0.0.1:8080/
  python-dynamic-user:
    - run: |
        set -e
        cat > /etc/systemd/system/www.service <<'EOF'
        [Unit]
        Description=Static files from /srv/www
        After=network.target

        [Service]
        DynamicUser=yes
        WorkingDirectory=/srv/www
        ExecStart=/usr/bin/python3 -m http.server 8080
        Restart=on-failure

        [Install]
        WantedBy=multi-user.target
        EOF
        systemctl daemon-reload
        systemctl enable --now www.service
    - run: |
        set -e
        curl -fsS --retry 30 --retry-delay 2 --retry-connrefused -o /tmp/served.html http://127.0.0.1:8080/
        cmp /tmp/served.html /srv/www/index.html
        rm /tmp/served.html
  apache:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends apache2
    - run: |
        set -e
        sed -i 's/^Listen 80$/Listen 8080/' /etc/apache2/ports.conf
        cat > /etc/apache2/sites-available/handbook.conf <<'EOF'
        <VirtualHost *:8080>
            DocumentRoot /srv/www
            CustomLog ${APACHE_LOG_DIR}/handbook.log combined
            <Directory /srv/www>
                Require all granted
            </Directory>
        </VirtualHost>
        EOF
        echo 'ServerName node1' > /etc/apache2/conf-available/name.conf
        a2enconf name
        a2enmod headers
        a2dismod status
        a2ensite handbook
        a2dissite 000-default
        systemctl restart apache2
        curl -fsS --retry 20 --retry-delay 2 --retry-connrefused http://127.0.0.1:8080/
