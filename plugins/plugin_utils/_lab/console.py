"""A node's console."""

from __future__ import annotations

import asyncio
import re
import time

_KEPT = 128 * 1024
_LONGEST_ALARM = 40
_ALARMS = {
    b"Kernel panic - not syncing": "its kernel panicked",
    b"You are in emergency mode": "it is in emergency mode",
    b"You are in rescue mode": "it is in rescue mode",
    b"Dropping to a shell": "its initramfs has given up",
    b"Entering emergency mode": "its initramfs has given up",
    b"grub rescue>": "its boot loader has given up",
    b"reboot: System halted": "it is halted",
    b"Freezing execution": "its init has frozen",
}
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Console(asyncio.Protocol):
    """Keeps the end of the output, and notices the words with which a system gives up."""

    def __init__(self) -> None:
        self.alarm: str | None = None
        self.alarm_at = 0.0
        self._output = bytearray()

    def data_received(self, data: bytes) -> None:
        seen = min(len(self._output), _LONGEST_ALARM)
        self._output += data
        recent = self._output[-seen - len(data) :]
        for words, meaning in _ALARMS.items():
            if recent.find(words, max(0, seen - len(words) + 1)) >= 0:
                self.alarm, self.alarm_at = meaning, time.monotonic()
        del self._output[:-_KEPT]

    def text(self) -> str:
        return _ESCAPES.sub("", self._output.decode(errors="replace"))
