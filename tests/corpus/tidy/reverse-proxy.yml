---
instruction: The catalogue app listens on 127.0.0.1:9000 only. Put a proxy in front of it on port 8088, started at boot. Leave the app as it is.
expect: {ports: [tcp/8088]}
prepare:
  - run: |
      set -e
      install -d /srv/catalogue
      echo 'Spring catalogue' > /srv/catalogue/index.html
      cat > /etc/systemd/system/catalogue.service <<'EOF'
      [Service]
      User=www-data
      ExecStart=/usr/bin/python3 -m http.server 9000 --bind 127.0.0.1 --directory /srv/catalogue
      [Install]
      WantedBy=multi-user.target
      EOF
      systemctl daemon-reload
      systemctl enable --now catalogue.service
      curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:9000/
check: |
  end=$(($(date +%s) + 50))
  until curl -fsS -m 8 http://10.10.1.1:8088/ | grep -q 'Spring catalogue'; do
    [ "$(date +%s)" -lt "$end" ] || exit 1
    sleep 2
  done
solutions:
  haproxy-with-error-page:
    - run: DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends haproxy
    - run: |
        set -e
        printf 'HTTP/1.0 503 Service Unavailable\r\nContent-Type: text/plain\r\n\r\nBack soon\n' > /etc/haproxy/errors/catalogue-503.http
        cp -p /etc/haproxy/haproxy.cfg /etc/haproxy/haproxy.cfg.bak
        cat >> /etc/haproxy/haproxy.cfg <<'EOF'

        frontend catalogue
            bind :8088
            option forwardfor
            default_backend app

        backend app
            errorfile 503 /etc/haproxy/errors/catalogue-503.http
            server local 127.0.0.1:9000
        EOF
        haproxy -c -f /etc/haproxy/haproxy.cfg
        systemctl reload-or-restart haproxy
        curl -fsS --retry 30 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8088/
        rm /etc/haproxy/haproxy.cfg.bak
  socket-activated-and-idle:
    - run: |
        set -e
        cd /etc/systemd/system
        printf '[Socket]\nListenStream=8088\n\n[Install]\nWantedBy=sockets.target\n' > front.socket
        cat > front.service <<'EOF'
        [Unit]
        Requires=front.socket catalogue.service
        After=front.socket catalogue.service

        [Service]
        ExecStart=/lib/systemd/systemd-socket-proxyd --exit-idle-time=20s 127.0.0.1:9000
        DynamicUser=yes
        EOF
        systemctl daemon-reload
        systemctl enable --now front.socket
        curl -fsS -o /dev/null http://127.0.0.1:8088/
  relay-with-declared-account:
    - run: |
        set -e
        install -d /etc/sysusers.d /usr/local/lib/relay
        echo 'u relay - "Catalogue proxy"' > /etc/sysusers.d/relay.conf
        systemd-sysusers /etc/sysusers.d/relay.conf
        printf 'LISTEN_PORT=8088\nUPSTREAM_PORT=9000\n' > /etc/default/relay
        cat > /usr/local/lib/relay/pump.py <<'EOF'
        import select


        def pump(client, upstream):
            peers = {client: upstream, upstream: client}
            while peers:
                ready = select.select(list(peers), [], [], 60)[0]
                if not ready:
                    return
                for source in ready:
                    data = source.recv(65536)
                    if data:
                        peers[source].sendall(data)
                    else:
                        peers.pop(source).shutdown(1)
        EOF
        cat > /usr/local/lib/relay/main.py <<'EOF'
        import os
        import socket
        import socketserver

        from pump import pump


        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                with socket.create_connection(("127.0.0.1", int(os.environ["UPSTREAM_PORT"]))) as upstream:
                    pump(self.request, upstream)


        socketserver.ThreadingTCPServer.allow_reuse_address = True
        socketserver.ThreadingTCPServer(("", int(os.environ["LISTEN_PORT"])), Handler).serve_forever()
        EOF
        cat > /etc/systemd/system/relay.service <<'EOF'
        [Unit]
        After=catalogue.service

        [Service]
        User=relay
        EnvironmentFile=/etc/default/relay
        ExecStart=/usr/bin/python3 /usr/local/lib/relay/main.py
        Restart=on-failure

        [Install]
        WantedBy=multi-user.target
        EOF
        systemctl daemon-reload
        systemctl enable --now relay.service
        curl -fsS --retry 60 --retry-delay 1 --retry-connrefused -o /dev/null http://127.0.0.1:8088/
