"""How quickly a lab launches and how much memory it takes, as ratios within one run."""

from __future__ import annotations

import asyncio
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
from _ratios import report
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import BuiltImage, ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import LabContext, Node
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu import hardware, health, kvm, template
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.node import QemuNode
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.provider import QemuProvider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.settings import QemuSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec

MEMORY = 512
REPEATS = 3


@asynccontextmanager
async def lab(image: BuiltImage, count: int) -> AsyncIterator[Mapping[str, Node]]:
    """Several nodes share a network; a single one has none, as in a task."""
    nodes = {
        f"node{n}": {"memory": MEMORY, "networks": {"lan": f"10.10.1.{n}"} if count > 1 else {}}
        for n in range(1, count + 1)
    }
    spec = LabSpec.model_validate({"networks": {"lan": "10.10.1.0/24"}, "nodes": nodes})
    provider = QemuProvider()
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield await provider.create(spec, LabContext("bench", Path(folder), {"debian12": image}, progress=print))
        finally:
            await provider.close()


async def cold_boot(image: BuiltImage) -> float:
    node = QemuNode("cold", health.Patience())
    shape = hardware.Shape(MEMORY, 1, kvm.choose(QemuSettings()))
    with tempfile.TemporaryDirectory(dir=image.folder / "templates") as folder:
        start = time.monotonic()
        try:
            await template.boot(node, image, shape, Path(folder))
            return time.monotonic() - start
        finally:
            await node.close()


async def launch(image: BuiltImage, count: int) -> tuple[float, float]:
    """Seconds until every node has answered a command, and until its services have started too."""
    start = time.monotonic()
    async with lab(image, count) as nodes:
        answers = await asyncio.gather(*(node.run("echo $HOSTNAME") for node in nodes.values()))
        answered = time.monotonic() - start
        assert [answer.stdout.decode().strip() for answer in answers] == list(nodes)
        await asyncio.gather(*(node.wait_until_started() for node in nodes.values()))
        return answered, time.monotonic() - start


async def idle_memory(image: BuiltImage, count: int) -> float:
    """The proportional set size of all the QEMU processes, in MiB."""
    async with lab(image, count) as nodes:
        await asyncio.gather(*(node.wait_until_started() for node in nodes.values()))
        await asyncio.sleep(5)
        return sum(child.memory_full_info().pss for child in psutil.Process().children()) / 2**20


async def measure(image: BuiltImage) -> bool:
    await launch(image, 1)
    cold = await cold_boot(image)
    print(f"Cold boot ({kvm.choose(QemuSettings()).accelerator}): {cold:.1f} s")
    met = []
    for count, target in ((1, 1 / 30), (4, 1 / 15)):
        runs = [await launch(image, count) for _ in range(REPEATS)]
        answered, started = map(statistics.median, zip(*runs, strict=True))
        figures = f"{answered:.2f} s (services started after {started:.1f} s)"
        met.append(report(f"First command on {count} node(s)", figures, answered / cold, target))
    used = await idle_memory(image, 16)
    met.append(report("Memory of 16 idle clones", f"{used:.0f} of {16 * MEMORY} MiB", used / (16 * MEMORY), 1 / 2))
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(measure(ensure_image("debian12", progress=print))) else 1)
