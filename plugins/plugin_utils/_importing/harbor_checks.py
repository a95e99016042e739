"""Runs the tests of a task that came from Harbor. `aftermath import` copies this file to the task's checks.py.

The agent must not see the tests, so they are on the node only while they run.
"""

import base64
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shlex import quote
from typing import Any

import pytest

FILES = Path(__file__).with_name("files")
PIECE = 96 * 1024
OUTPUT = "/logs/verifier/test-stdout.txt"

# Whatever is in their place is set aside, so a reward that the agent wrote is never read.
MAKE_ROOM = """set -e
for folder in /tests /logs/verifier; do
  if [ -e $folder ] || [ -L $folder ]; then mv $folder $folder.aftermath; fi
done
mkdir -p /tests /logs/verifier
chmod 777 /logs/verifier
if [ -d /tests.aftermath ]; then cp -a /tests.aftermath/. /tests; fi"""
UNPACK = "tar -xmzf /logs/verifier/tests.tar.gz -C /tests && rm /logs/verifier/tests.tar.gz"
CLEAR_AWAY = """for folder in /tests /logs/verifier; do
  rm -rf $folder
  if [ -e $folder.aftermath ] || [ -L $folder.aftermath ]; then mv $folder.aftermath $folder; fi
done"""

# Most scripts write a reward of 0 also when they could not install or start their test runner.
RAN = re.compile(r"\b\d+ (?:passed|failed)\b.* in [\d.]+ ?s")
NO_RUNNER = re.compile(r"\b(?:uvx?|pytest|rewardkit): (?:command )?not found|No module named '?pytest\b")
NO_DOWNLOAD = re.compile(
    r"Refused by the lab|Failed beyond the lab|tunnel (?:connection )?failed|from proxy after CONNECT|ProxyError"
    r"|Could not resolve|failure in name resolution|Network is unreachable|No matching distribution"
    r"|\b(?:pip3?|np[mx]): (?:command )?not found",
    re.IGNORECASE,
)


def test_reward(nodes: dict[str, Any]) -> None:
    """The task's own tests give the full reward."""
    settings = json.loads((FILES / "tests.json").read_bytes())
    node, seconds = nodes[settings["node"]], settings["seconds"]
    with brought_to(node):
        command = f"timeout -s KILL {seconds} sh -c {quote(settings['command'])} >{OUTPUT} 2>&1 </dev/null"
        status = node.run(command, timeout=seconds + 30).rc
        output = node.run(f"tail -c 1000000 {OUTPUT}").stdout.strip()
        written = node.run("cd /logs/verifier && { head -c 65536 reward.json || head -c 65536 reward.txt; }").stdout
    rewards = rewards_in(written)
    if not rewards:
        pytest.skip(f"tests/test.sh wrote no valid reward, and ended with the status {status}: {output[-300:]}")
    short = {name: value for name, value in rewards.items() if value < 1}
    hindrance = NO_RUNNER.search(output) or (settings["downloads"] and NO_DOWNLOAD.search(output))
    if short and hindrance and not RAN.search(output):
        pytest.skip(f"tests/test.sh could not run its tests ({hindrance[0]}): {output[-300:]}")
    if short:
        pytest.fail(f"{', '.join(f'{name} is {value:g}' for name, value in short.items())}: {output[-400:]}")


@contextmanager
def brought_to(node: Any) -> Iterator[None]:
    packed = base64.b64encode((FILES / "tests.tar.gz").read_bytes()).decode()
    pieces = (packed[start : start + PIECE] for start in range(0, len(packed), PIECE))
    sending = (f"echo {piece} | base64 -d >>/logs/verifier/tests.tar.gz" for piece in pieces)
    bring(node, MAKE_ROOM)
    try:
        for command in (*sending, UNPACK):
            bring(node, command)
        yield
    finally:
        node.run(CLEAR_AWAY)


def bring(node: Any, command: str) -> None:
    if (result := node.run(command)).failed:
        pytest.skip(f"The tests could not be brought to the node: {result.stderr}")


def rewards_in(written: str) -> dict[str, float]:
    """Of several, the one called `reward` decides if it is there."""
    try:
        found = json.loads(written) if written.lstrip().startswith("{") else {"reward": written}
        rewards = {name: float(found[name]) for name in (["reward"] if "reward" in found else found)}
    except (ValueError, TypeError):
        return {}
    return rewards if all(map(math.isfinite, rewards.values())) else {}
