"""Joins its standard input and output to a Unix socket. QEMU starts it for each connection to the egress proxy."""

from __future__ import annotations

import os
import socket
import sys
import threading
from contextlib import suppress


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(256 * 1024):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def main(path: str) -> None:
    guest, proxy = socket.socket(fileno=0), socket.socket(socket.AF_UNIX)
    guest.setblocking(True)
    with suppress(OSError):
        # A relative name fits a socket address however long the folder's path is.
        os.chdir(os.path.dirname(path))
        proxy.connect(os.path.basename(path))
        threading.Thread(target=_copy, args=(guest, proxy), daemon=True).start()
        _copy(proxy, guest)


if __name__ == "__main__":
    main(sys.argv[1])
