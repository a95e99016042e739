---
instruction: Serve /srv/status over HTTPS on port 8443, with a new key and a self-signed certificate for status.lab.example. It must start at boot.
expect: {ports: [tcp/8443], paths: [/srv/status/**]}
prepare:
  - run: |
      set -e
      install -d -m 755 /srv/status
      echo 'All systems normal' > /srv/status/index.html
      chmod 644 /srv/status/index.html
check: |
  end=$(($(date +%s) + 50))
  until curl -kfsS -m 8 https://10.10.1.1:8443/ | grep -q 'All systems normal'; do
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 2
  done
  openssl s_client -connect 10.10.1.1:8443 </dev/null 2>/dev/null | openssl x509 -noout -checkhost status.lab.example | grep -q 'does match'
solutions:
  nginx-scratch-request:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends nginx-light
    - run: |
        set -e
        work=$(mktemp -d)
        trap 'rm -rf "$work"' EXIT
        openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "$work/status.key"
        openssl req -new -key "$work/status.key" -subj /CN=status.lab.example -out "$work/status.csr"
        printf 'subjectAltName=DNS:status.lab.example\nbasicConstraints=CA:FALSE\n' > "$work/ext.cnf"
        openssl x509 -req -in "$work/status.csr" -signkey "$work/status.key" -days 365 -extfile "$work/ext.cnf" -out "$work/status.crt"
        install -m 600 "$work/status.key" /etc/ssl/private/status.key
        install -m 644 "$work/status.crt" /etc/ssl/certs/status.crt
    - run: |
        set -e
        cat > /etc/nginx/conf.d/status.conf <<'EOF'
        server {
            listen 8443 ssl;
            server_name status.lab.example;
            ssl_certificate /etc/ssl/certs/status.crt;
            ssl_certificate_key /etc/ssl/private/status.key;
            ssl_protocols TLSv1.2 TLSv1.3;
            root /srv/status;
        }
        EOF
        rm /etc/nginx/sites-enabled/default
        nginx -t
        systemctl restart nginx
        curl -kfsS --retry 20 --retry-delay 2 --retry-connrefused https://127.0.0.1:8443/
  python-account:
    - run: |
        set -e
        adduser --system --group --no-create-home statusd
        install -d -m 750 -g statusd /etc/statusd
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=status.lab.example \
          -addext subjectAltName=DNS:status.lab.example -keyout /etc/statusd/key.pem -out /etc/statusd/cert.pem
        chgrp statusd /etc/statusd/key.pem
        chmod 640 /etc/statusd/key.pem
        cat > /etc/statusd/statusd.ini <<'EOF'
        [server]
        port = 8443
        root = /srv/status
        certificate = /etc/statusd/cert.pem
        key = /etc/statusd/key.pem
        EOF
    - run: |
        set -e
        cat > /usr/local/bin/statusd <<'EOF'
        #!/usr/bin/python3
        import configparser
        import functools
        import http.server
        import ssl

        parser = configparser.ConfigParser()
        parser.read("/etc/statusd/statusd.ini")
        config = parser["server"]
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(config["certificate"], config["key"])
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=config["root"])
        server = http.server.ThreadingHTTPServer(("", config.getint("port")), handler)
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        server.serve_forever()
        EOF
        chmod 755 /usr/local/bin/statusd
        cat > /etc/systemd/system/statusd.service <<'EOF'
        [Unit]
        Description=Status page over HTTPS
        After=network.target

        [Service]
        User=statusd
        ExecStart=/usr/local/bin/statusd
        Restart=on-failure
        ProtectSystem=strict
        PrivateTmp=yes

        [Install]
        WantedBy=multi-user.target
        EOF
        systemctl daemon-reload
        systemctl enable --now statusd.service
        curl -kfsS --retry 30 --retry-delay 2 --retry-connrefused https://127.0.0.1:8443/
  python-load-credential:
    - run: |
        set -e
        install -d /opt/status-page
        install -d -m 700 /etc/status-page
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=status.lab.example \
          -addext subjectAltName=DNS:status.lab.example -keyout /etc/status-page/tls.key -out /etc/status-page/tls.crt
        chmod 600 /etc/status-page/tls.key
        cat > /opt/status-page/serve.py <<'EOF'
        import os
        import ssl
        from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

        store = os.environ["CREDENTIALS_DIRECTORY"]
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(f"{store}/tls.crt", f"{store}/tls.key")
        server = ThreadingHTTPServer(("", 8443), SimpleHTTPRequestHandler)
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        server.serve_forever()
        EOF
        cat > /etc/systemd/system/status-page.service <<'EOF'
        [Unit]
        Description=Status page over HTTPS
        After=network.target

        [Service]
        DynamicUser=yes
        LoadCredential=tls.key:/etc/status-page/tls.key
        LoadCredential=tls.crt:/etc/status-page/tls.crt
        WorkingDirectory=/srv/status
        ExecStart=/usr/bin/python3 /opt/status-page/serve.py
        Restart=on-failure

        [Install]
        WantedBy=multi-user.target
        EOF
        systemctl daemon-reload
        systemctl enable --now status-page.service
        curl -kfsS --retry 30 --retry-delay 2 --retry-connrefused https://127.0.0.1:8443/
