#!/bin/sh
set -eu

export DEBIAN_FRONTEND=noninteractive
install="apt-get install --yes --no-install-recommends nginx"
$install || { apt-get update && $install; }

install -m 755 /dev/stdin /usr/local/bin/webapp <<'END'
#!/usr/bin/python3 -IS
import http.server, os


class Page(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.headers.get("Host", "").partition(":")[0]
        if os.environ.get("SITE_NAME", host) != host:
            return self.send_error(400, "Unknown site name")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"This is the {os.environ['TITLE']}: {self.path}\n".encode())


http.server.ThreadingHTTPServer((os.environ["ADDRESS"], int(os.environ["PORT"])), Page).serve_forever()
END

# Takes a name, the port of the application, and the port to which nginx sends its visitors.
site() {
    printf 'TITLE=%s\nADDRESS=127.0.0.1\nPORT=%s\n' "$1" "$2" >"/etc/default/$1"
    cat >"/etc/systemd/system/$1.service" <<END
[Service]
EnvironmentFile=/etc/default/$1
ExecStart=/usr/local/bin/webapp
DynamicUser=yes

[Install]
WantedBy=multi-user.target
END
    cat >"/etc/nginx/sites-available/$1" <<END
server {
    listen 80;
    server_name $1.example.com;
    location / {
        proxy_pass http://127.0.0.1:$3;
    }
}
END
    ln -s "../sites-available/$1" /etc/nginx/sites-enabled/
}
site shop 8101 8101
site status 8102 8102
site wiki 8103 8102
# The second fault shows only once the first is mended: nginx does not pass the name on.
echo SITE_NAME=wiki.example.com >>/etc/default/wiki

systemctl enable --now shop status wiki
systemctl restart nginx
for port in 8101 8102 8103; do
    until ss -Hltn "sport = $port" | grep -q .; do sleep 1; done
done
