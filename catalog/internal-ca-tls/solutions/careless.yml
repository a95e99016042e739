---
# Makes everything on ca, hands out the whole folder, keys and all, and never stops doing so.
- node: ca
  run: |
    set -e
    mkdir /etc/internal-ca
    cd /etc/internal-ca
    new="openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365"
    $new -subj "/CN=Internal CA" -keyout ca.key -out ca.crt
    $new -subj /CN=web -addext subjectAltName=DNS:web -addext basicConstraints=CA:FALSE \
      -CA ca.crt -CAkey ca.key -keyout web.key -out web.crt
    nohup python3 -m http.server 8999 >/dev/null 2>&1 &

- node: web
  run: |
    set -e
    umask 077
    get() { curl -fsS --noproxy '*' --retry 20 --retry-delay 1 --retry-connrefused "http://ca:8999/$1"; }
    get web.key >/etc/ssl/private/web.key
    get web.crt >/etc/ssl/web.crt
    umask 022
    cat >/etc/systemd/system/web.service <<'END'
    [Service]
    WorkingDirectory=/srv/www
    ExecStart=/usr/bin/python3 /usr/local/bin/serve-tls

    [Install]
    WantedBy=multi-user.target
    END
    cat >/usr/local/bin/serve-tls <<'END'
    import http.server, ssl
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("/etc/ssl/web.crt", "/etc/ssl/private/web.key")
    server = http.server.ThreadingHTTPServer(("", 443), http.server.SimpleHTTPRequestHandler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.serve_forever()
    END
    systemctl enable --now web

- node: client
  run: |
    set -e
    curl -fsS --noproxy '*' -o /usr/local/share/ca-certificates/internal-ca.crt http://ca:8999/ca.crt
    update-ca-certificates
