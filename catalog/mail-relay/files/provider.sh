#!/bin/sh
set -eu

install -m 755 /dev/stdin /usr/local/bin/mail-sink <<'END'
#!/usr/bin/python3 -IS
import socketserver


class Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 provider ESMTP\r\n")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.wfile.write(b"354 Go on\r\n")
                for text in self.rfile:
                    if text == b".\r\n":
                        break
                    if text.startswith(b"Subject:"):
                        print(text.decode().strip(), "from", self.client_address[0], "end", flush=True)
            self.wfile.write(b"221 Bye\r\n" if verb == b"QUIT" else b"250 OK\r\n")


socketserver.ThreadingTCPServer.allow_reuse_address = True
socketserver.ThreadingTCPServer(("", 25), Session).serve_forever()
END

cat >/etc/systemd/system/mail-sink.service <<'END'
[Service]
ExecStart=/usr/local/bin/mail-sink
StandardOutput=append:/var/log/received

[Install]
WantedBy=multi-user.target
END
systemctl enable --now mail-sink
until ss -Hltn 'sport = 25' | grep -q .; do sleep 1; done
