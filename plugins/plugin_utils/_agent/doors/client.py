"""The agent's end of the gateway's private socket: `python client.py FOLDER exec|ask|finish|mcp ...`.

It starts once for each command, so it runs alone, on the standard library. A request is one line of JSON, followed by
the command's input. The reply is frames of a kind, a length and a payload; that of `mcp` is the server's own stream.
"""

from __future__ import annotations

import json
import os
import socket
import struct
import sys
from _thread import start_new_thread

VARIABLE = "AFTERMATH_GATEWAY"
SERVER_NAME = "lab"
SOCKET_FILE, TOKEN_FILE = "gateway.sock", "token"
FRAME = struct.Struct("!cI")
STDOUT, STDERR, EXIT = b"O", b"E", b"X"
STATUS = b"S"
"""The trace's word for how a command ended, for a request that has `with_status`."""
NO_EXIT_CODE = 255
"""As with ssh, the status when the command gave none. A line on standard error says why."""

_USAGE = """usage: aftermath exec [--timeout SECONDS] [--config] NODE -- COMMAND...
       aftermath ask QUESTION
       aftermath finish [--failed] [--input-tokens N] [--cached-tokens N] [--output-tokens N] [--cost USD] [SUMMARY]"""
_SPENT = ("--input-tokens", "--cached-tokens", "--output-tokens", "--cost")


def main(folder: str, words: list[str]) -> int:
    try:
        return send(folder, _request(words))
    except (ValueError, IndexError):
        print(_USAGE, file=sys.stderr)
        return NO_EXIT_CODE


def send(folder: str, request: dict[str, object]) -> int:
    """Show the reply, and return the exit status."""
    try:
        with _connect(folder, request) as connection:
            if request["operation"] in ("exec", "mcp"):
                start_new_thread(_forward_input, (connection,))
            return _relay(connection) if request["operation"] == "mcp" else _show(connection)
    except BrokenPipeError:
        return NO_EXIT_CODE
    except (OSError, EOFError):
        print("aftermath: The gateway is closed: the handover has ended.", file=sys.stderr)
        return NO_EXIT_CODE


def exec_request(node: str, words: list[str], timeout: float | None, config: bool = False) -> dict[str, object]:
    """One word is a line for the shell. Several are a program and its arguments, each of which stays one."""
    if len(words) > 1:
        import shlex

        words = [shlex.join(words)]
    return {"operation": "exec", "node": node, "command": words[0], "timeout": timeout, "config": config}


def _request(words: list[str]) -> dict[str, object]:
    operation, *rest = words
    if operation == "exec":
        end = rest.index("--") if "--" in rest else 1
        ours = [part for word in rest[:end] for part in word.split("=")]
        timeout = None
        if "--timeout" in ours:
            place = ours.index("--timeout")
            timeout, ours = float(ours[place + 1]), ours[:place] + ours[place + 2 :]
        (node,) = (word for word in ours if word != "--config")
        return exec_request(node, rest[end + ("--" in rest) :], timeout, "--config" in ours)
    if operation == "finish":
        return _finish(rest)
    if operation == "ask" and rest:
        return {"operation": operation, "question": " ".join(rest)}
    if operation == "mcp":
        return {"operation": operation}
    raise ValueError


def _finish(words: list[str]) -> dict[str, object]:
    request: dict[str, object] = {"operation": "finish", "success": True}
    summary: list[str] = []
    while words:
        word, *words = words
        option, is_joined, value = word.partition("=")
        if option in _SPENT:
            request[option[2:].replace("-", "_")] = value if is_joined else words.pop(0)
        elif word == "--failed":
            request["success"] = False
        elif word.startswith("-") and not summary:
            raise ValueError
        else:
            summary.append(word)
    return {**request, "summary": " ".join(summary)}


def _connect(folder: str, request: dict[str, object]) -> socket.socket:
    with open(os.path.join(folder, TOKEN_FILE), encoding="ascii") as stream:
        token = stream.read()
    connection, handle = socket.socket(socket.AF_UNIX), os.open(folder, os.O_PATH)
    try:
        connection.connect(f"/proc/self/fd/{handle}/{SOCKET_FILE}")  # short, however long the folder's path
    finally:
        os.close(handle)
    connection.sendall(json.dumps({**request, "token": token}).encode() + b"\n")
    return connection


def _forward_input(connection: socket.socket) -> None:
    try:
        while not os.isatty(0) and (data := os.read(0, 2**16)):
            connection.sendall(data)
    except OSError:
        pass
    try:  # noqa: SIM105
        connection.shutdown(socket.SHUT_WR)
    except OSError:
        pass


def _relay(connection: socket.socket) -> int:
    while data := connection.recv(2**16):
        _write(1, data)
    return 0


def _show(connection: socket.socket) -> int:
    with connection.makefile("rb") as stream:
        while len(header := stream.read(FRAME.size)) == FRAME.size:
            kind, size = FRAME.unpack(header)
            payload = stream.read(size)
            if kind == EXIT:
                return int(payload)
            _write(1 if kind == STDOUT else 2, payload)
    raise EOFError


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
