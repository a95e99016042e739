#!/bin/sh
set -eu

useradd --system --shell /usr/sbin/nologin shop

install -D -m 644 /dev/stdin /etc/shop/shop.conf <<'END'
[redis]
host = store
port = 6379
# Both are optional, and are read when the service starts.
#username =
#password =
END

install -m 755 /dev/stdin /usr/local/bin/shop <<'END'
#!/usr/bin/python3 -IS
import configparser, http.server, socket

config = configparser.ConfigParser(interpolation=None)
config.read_file(open("/etc/shop/shop.conf"))
redis = config["redis"]


def call(stream, *words):
    stream.write(b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(w), w) for w in map(str.encode, words)))
    stream.flush()
    reply = stream.readline().decode().strip()
    if reply[:1] in ("", "-"):
        raise OSError(f"Redis says: {reply}")
    return stream.readline().decode().strip() if reply[0] == "$" and reply != "$-1" else reply[1:]


class Shop(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        try:
            with socket.create_connection((redis["host"], redis["port"]), 3) as link, link.makefile("rwb") as stream:
                if redis.get("password"):
                    call(stream, "AUTH", redis.get("username") or "default", redis["password"])
                basket = call(stream, "GET", "basket:" + self.path.rpartition("/")[2])
                page = f"{basket} visit {call(stream, 'INCR', 'visits')}\n"
        except OSError as error:
            return self.send_error(503, str(error))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(page.encode())


http.server.HTTPServer(("", 8300), Shop).serve_forever()
END

cat >/etc/systemd/system/shop.service <<'END'
[Unit]
Description=Shop, on port 8300. Its settings are in /etc/shop/shop.conf

[Service]
ExecStart=/usr/local/bin/shop
User=shop

[Install]
WantedBy=multi-user.target
END
systemctl enable --now shop
curl --silent --fail --retry 20 --retry-delay 1 --retry-connrefused http://localhost:8300/basket/1
