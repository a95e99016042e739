#!/bin/sh
set -eu

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 365 -subj /CN=provider \
    -keyout /etc/ssl/private/provider.key -out /etc/ssl/provider.crt

install -m 755 /dev/stdin /usr/local/bin/mail-sink <<'END'
#!/usr/bin/python3 -IS
import base64, socketserver, ssl

tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain("/etc/ssl/provider.crt", "/etc/ssl/private/provider.key")


class Session(socketserver.BaseRequestHandler):
    def handle(self):
        link, private, known = self.request, False, False
        lines = link.makefile("rb")
        link.sendall(b"220 provider ESMTP\r\n")
        while line := lines.readline():
            verb, reply = line[:4].upper(), b"250 OK"
            if verb == b"EHLO":
                reply = b"250-provider\r\n250 " + (b"AUTH PLAIN" if private else b"STARTTLS")
            elif verb == b"STAR":
                link.sendall(b"220 Go on\r\n")
                link, private = tls.wrap_socket(link, server_side=True), True
                lines = link.makefile("rb")
                continue
            elif verb == b"AUTH" and private:
                known = base64.b64decode(line.split()[-1]).endswith(b"\0shop\0fern-ladder-73")
                reply = b"235 Welcome" if known else b"535 5.7.8 This password has been replaced"
            elif verb == b"QUIT":
                reply = b"221 Bye"
            elif not known:
                reply = b"454 4.7.0 Log in first"
            elif verb == b"DATA":
                link.sendall(b"354 Go on\r\n")
                for text in lines:
                    if text == b".\r\n":
                        break
                    if text.startswith(b"Subject:"):
                        print(text.decode().strip(), flush=True)
            link.sendall(reply + b"\r\n")


socketserver.ThreadingTCPServer.allow_reuse_address = True
socketserver.ThreadingTCPServer(("", 587), Session).serve_forever()
END

cat >/etc/systemd/system/mail-sink.service <<'END'
[Service]
ExecStart=/usr/local/bin/mail-sink
StandardOutput=append:/var/log/received

[Install]
WantedBy=multi-user.target
END
systemctl enable --now mail-sink
until ss -Hltn 'sport = 587' | grep -q .; do sleep 1; done
