"""ssh's ProxyCommand, `bastion.py FOLDER ADDRESS`. It never connects to the address, only to its guest on loopback."""

import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

route = Path(*sys.argv[1:])
if not route.exists():
    sys.exit("No route to host")
with suppress(ConnectionError), socket.create_connection(("127.0.0.1", int(route.read_text()))) as guest:
    guest.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def upload():
        while data := os.read(0, 65536):
            guest.sendall(data)
        guest.shutdown(socket.SHUT_RDWR)

    threading.Thread(target=upload, daemon=True).start()
    while data := guest.recv(65536):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
