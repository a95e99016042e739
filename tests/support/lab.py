"""Real labs for tests. The fixtures in `conftest.py` build on this."""

import os
from contextlib import contextmanager
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient

TOOLBOX = str(Path(__file__).with_name("toolbox.yml"))


def lab_spec(count=1, image="debian12"):
    """node1, node2 and so on, as 10.10.1.1, 10.10.1.2 and so on."""
    nodes = {f"node{n}": {"image": image, "networks": {"lan": f"10.10.1.{n}"}} for n in range(1, count + 1)}
    return LabSpec.model_validate({"networks": {"lan": "10.10.1.0/24"}, "nodes": nodes})


def launch(spec=None, **options):
    """Build missing images, and launch a lab that ends with this process at the latest."""
    spec = spec or lab_spec()
    images = {name: ensure_image(name) for name in {node.image for node in spec.nodes.values()}}
    return LabClient.launch(spec, images, **{"owner": os.getpid(), "label": "test", **options})


@contextmanager
def running_lab(spec=None, **options):
    lab = launch(spec, **options)
    try:
        yield lab
    finally:
        lab.destroy()


def sh(lab, command, node="node1", timeout=300):
    """Run a command that must succeed, and return its output as text."""
    done = lab.run(node, command, timeout=timeout)
    assert done.status == 0, f"{command!r} on {node} gave {done.status}: {done.stderr.decode(errors='replace')}"
    return done.stdout.decode()


def shell_of(lab, node="node1", command="/bin/sh"):
    """The node's `/bin/sh`, as `take_snapshot` wants it."""

    def shell(script):
        done = lab.run(node, command, script, timeout=1800)
        return done.status, done.stdout, done.stderr

    return shell
