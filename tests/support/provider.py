"""A provider's lab without a supervisor, for tests that are not themselves asynchronous."""

import asyncio
import tempfile
import threading
import uuid
from contextlib import contextmanager
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import Proxy, load_egress, load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import LabContext, load_provider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec

ONE_NODE = {"nodes": {"node1": {}}}

# What must look the same before and after an idle node's reboot.
STATE = r"""
hostname; cat /etc/machine-id /etc/hosts /sys/class/net/*/address; ssh-keyscan -T 300 -t ed25519 127.0.0.1 2>/dev/null
ip -o address; ip -4 route show table all; ip -6 route show table all | sort; lsblk -no NAME,SIZE
systemctl list-units --plain --no-legend --type=service,socket,timer,mount | grep -v exited | cut -d ' ' -f 1
sysctl -e net.ipv4.conf net.ipv6.conf
"""


class Lab:
    def __init__(self, provider, folder, loop):
        self.provider, self.folder, self.nodes, self.resources = provider, folder, {}, []
        self._loop = loop

    def begin(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def call(self, coroutine):
        return self.begin(coroutine).result(timeout=900)

    def run(self, command, node="node1", **options):
        return self.call(self.nodes[node].run(command, **options))

    def sh(self, command, node="node1"):
        done = self.run(command, node, timeout=600)
        assert done.status == 0, f"{command!r} on {node}: {done}"
        return done.stdout.decode().strip()

    def settle(self):
        return self.each(lambda node: node.wait_until_started())

    def each(self, action):
        return [future.result(timeout=900) for future in [self.begin(action(node)) for node in self.nodes.values()]]


@contextmanager
def provider_lab(layout=ONE_NODE, provider=None, parent=None):
    """The lab's folder has a long name with a space and a comma, as a user's may."""
    spec = LabSpec.model_validate(layout)
    images = {name: ensure_image(name) for name in {node.image for node in spec.nodes.values()}}
    provider = provider or load_provider(spec.provider)
    provider.check(spec)
    proxy = Proxy(load_egress(), load_mirrors())
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    with (
        tempfile.TemporaryDirectory(prefix="a lab, " + "long" * 30, dir=parent) as folder,
        tempfile.TemporaryDirectory(prefix="it's, a proxy") as sockets,
    ):
        lab = Lab(provider, Path(folder), loop)
        proxies = {name: Path(sockets, name) for name in spec.nodes}
        try:
            for name, node in spec.nodes.items():
                lab.call(proxy.listen_unix(name, images[node.image].mirrors, proxies[name]))
            context = LabContext(uuid.uuid4().hex, lab.folder, images, proxies, lab.resources.append)
            lab.nodes = lab.call(provider.create(spec, context))
            yield lab
        finally:
            lab.call(provider.close())
            lab.call(proxy.close())
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()
