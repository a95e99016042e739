"""What the gateway adds to a command's round trip on a guest, and whether its memory stays flat, in a container."""

from __future__ import annotations

import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
from _ratios import report
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient
from mcp import Client, StdioServerParameters

ROUND_TRIPS, OVERHEAD_TARGET = 200, 1.25
FEW, MANY, MEMORY_TARGET = 1000, 10_000, 1.1
POLICY = {"high_impact": "deny", "rules": [{"kind": "write_file", "target": "/etc/shadow", "action": "deny"}]}


@asynccontextmanager
async def mcp_door(lab: LabClient, folder: Path) -> AsyncIterator[Callable[[str], Awaitable[None]]]:
    """Yield a function that runs a command through the MCP door, under a policy."""
    script = 'cp "$AFTERMATH_MCP_CONFIG" copy; mv copy mcp.json; until [ -e done ]; do sleep 1; done'
    assignment = {
        "settings": {"agent": "command", "command": script},
        "instruction": "Wait.",
        "timeout": 7200,
        "trace_file": str(folder / "trace.jsonl"),
        "directory": str(folder),
        "policy": POLICY,
    }
    handover = asyncio.create_task(asyncio.to_thread(lab.hand_over, assignment))
    while not (folder / "mcp.json").exists() and not handover.done():
        await asyncio.sleep(0.1)
    try:
        server = json.loads((folder / "mcp.json").read_text())["mcpServers"]["lab"]
        async with Client(StdioServerParameters(**server)) as client:

            async def run(command: str) -> None:
                result = await client.call_tool("exec", {"node": "node1", "command": command})
                assert str(result.content[0]).count("exit code: 0"), result

            yield run
    finally:
        (folder / "done").touch()
        await handover


async def overhead(lab: LabClient, folder: Path) -> bool:
    async with mcp_door(lab, folder) as run:
        bare, through = [], []
        # In turns, so that both meet the same load. No text comes twice, so no cache helps.
        for number in range(ROUND_TRIPS):
            command = f"cat /etc/hostname; echo {number}"
            started = time.perf_counter()
            lab.run("node1", command)
            between = time.perf_counter()
            await run(command)
            bare.append(between - started)
            through.append(time.perf_counter() - between)
    channel, gateway = statistics.median(bare) * 1000, statistics.median(through) * 1000
    figures = f"{gateway:.1f} ms through MCP, {channel:.1f} ms on the bare channel"
    return report("A round trip", figures, gateway / channel, OVERHEAD_TARGET)


async def growth(lab: LabClient, folder: Path) -> bool:
    async with mcp_door(lab, folder) as run:
        memory = {}
        for number in range(1, MANY + 1):
            await run(f"printf '%s\\n' line-{number}-{{1..200}}")
            if number in (FEW, MANY):
                memory[number] = psutil.Process(lab.info().pid).memory_info().rss / 2**20
    figures = f"{memory[MANY]:.0f} MiB after {MANY} commands, {memory[FEW]:.0f} MiB after {FEW}"
    return report("The supervisor's memory", figures, memory[MANY] / memory[FEW], MEMORY_TARGET)


def main() -> int:
    met = []
    for provider, measure in (("qemu", overhead), ("podman", growth)):
        spec = LabSpec.model_validate({"provider": provider, "nodes": {"node1": {}}})
        lab = LabClient.launch(spec, {"debian12": ensure_image("debian12", progress=print)}, owner=os.getpid())
        try:
            with tempfile.TemporaryDirectory() as folder:
                met.append(asyncio.run(measure(lab, Path(folder))))
        finally:
            lab.destroy()
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
