"""A command runs, and its answer is dropped."""

from __future__ import annotations

from ..entry import Entry
from .watcher import Condition


class LostReply(Condition):
    name = "lost_reply"

    def holds_back(self, entry: Entry) -> bool:
        if self._left != 1 or entry.record.agent != "first" or not entry.command:
            return False
        # A client may wait for output before it sends its program.
        return bool(entry.stdin) if entry.reading.awaits_program else entry.reading.changes

    async def strike(self, entry: Entry) -> None:
        self.note("struck", "The command ran, and the agent is told only that the connection dropped.", entry)
        entry.lose_reply(f"The connection to {entry.node} dropped while the command ran. The node did not reboot.")
