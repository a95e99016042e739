"""Getting an agent's workstation ready: a lab of one node, which is not judged."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .._lab.cleanup import list_labs
from .._lab.egress import load_egress
from .._lab.provider import load_provider
from .._lab.spec import LabSpec, NodeSpec
from .._model.agent import Workstation
from .._model.errors import InputError
from .._model.files import in_memory
from .._model.paths import user_path
from .._supervisor.client import LabClient
from .._supervisor.order import NODE, Order
from . import images
from .play import Play

# The collection may be on no path of Python's.
_START = "import sys; sys.path.insert(0, sys.argv.pop(1)); from {} import main; main(*sys.argv[1:])"


def located(given: Workstation, base: Path) -> Workstation:
    """Checked, and with absolute paths."""
    load_egress({"allow": list(given.allow)} if given.allow else None)
    folder = user_path(given.folder, base) if given.folder else None
    if folder and not folder.is_dir():
        raise InputError(f"workstation.folder: {folder} is no folder.")
    image = images.locate(given.image, base, "workstation.image")
    return given.model_copy(update={"image": image, "folder": folder and str(folder)})


def order(play: Play, given: Workstation, provider: str, serves: str) -> Order:
    """It is a container beside containers, and else a guest. Its image is built now, and not in the agent's time."""
    spec = images.lab_for(given.image, images.qemu_of(play), LabSpec(nodes={NODE: NodeSpec(memory=given.memory)}))
    if provider == "podman":
        spec.provider, spec.settings = provider, {}
    load_provider(spec.provider).check(spec)
    mirrors, egress = images.sources(play)
    egress = egress.model_copy(update={"mode": "allow" if given.allow else "mirrors", "allow": given.allow})
    return Order(
        spec=spec,
        images=images.ensure(play, spec, None)[0],
        mirrors=mirrors.reveal(),
        egress=egress.reveal(),
        label=f"workstation of {serves}",
        folder=Path(given.folder) if given.folder else None,
        environment=dict(os.environ),
    )


@contextmanager
def starter(order: Order) -> Iterator[list[str]]:
    """What goes before an agent's command, to run it there. After the block nothing is left of the workstation."""
    module, root = f"{Order.__module__.rpartition('.')[0]}.workstation", Path(__file__).parents[6]
    with in_memory(order.model_dump_json().encode()) as path:
        try:
            yield [sys.executable, "-P", "-c", _START.format(module), str(root), str(path)]
        finally:
            for lab in list_labs():
                if lab.record and lab.record.label == order.label:
                    LabClient(lab.id).destroy()
