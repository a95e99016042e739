#!/bin/sh
set -eu

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=outside \
    -keyout /etc/ssl/private/sites.key -out /etc/ssl/sites.crt

install -m 755 /dev/stdin /usr/local/bin/site <<'END'
#!/usr/bin/python3 -IS
import http.server, ssl, sys


class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        page = f"Welcome, {self.client_address[0]}.\n".encode()
        self.send_response(200)
        self.send_header("Content-Length", len(page))
        self.end_headers()
        self.wfile.write(page)


server = http.server.ThreadingHTTPServer(("", int(sys.argv[1])), Page)
if sys.argv[1] != "80":
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("/etc/ssl/sites.crt", "/etc/ssl/private/sites.key")
    server.socket = tls.wrap_socket(server.socket, server_side=True)
server.serve_forever()
END

cat >/etc/systemd/system/site@.service <<'END'
[Service]
ExecStart=/usr/local/bin/site %i

[Install]
WantedBy=multi-user.target
END
for port in 80 443; do
    systemctl enable --now site@$port
    until ss -Hltn "sport = $port" | grep -q .; do sleep 1; done
done
