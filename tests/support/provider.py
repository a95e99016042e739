"""A provider's lab without a supervisor, for tests that are not themselves asynchronous."""

import asyncio
import socket
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import Proxy, load_egress, load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.location import new_lab_id
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.management import MANAGEMENT
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import LabContext, load_provider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec

SUDO_PASSWORD = "correct-horse-7"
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
def provider_lab(layout=ONE_NODE, provider=None, parent=None, logins=None, saved=None):
    """The lab's folder has a long name with a space and a comma, as a user's may."""
    spec = LabSpec.model_validate(layout)
    provider = provider or load_provider(spec.provider)
    images = {name: ensure_image(name) for name in {it.image for it in spec.nodes.values()} if provider.builds_images}
    provider.check(spec)
    mirrors = load_mirrors()
    proxy = Proxy(load_egress(), mirrors)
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
                urls = images[node.image].mirrors if images else mirrors.urls
                lab.call(proxy.listen_unix(name, urls, proxies[name]))
            context = LabContext(
                new_lab_id(), lab.folder, images, proxies, lab.resources.append, logins=logins or {}, saved=saved
            )
            lab.nodes = lab.call(provider.create(spec, context))
            yield lab
        finally:
            lab.call(provider.close())
            lab.call(proxy.close())
            provider.destroy(lab.folder, lab.resources)
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()


def forward_ssh(lab, node):
    """Return a port on loopback that leads to the SSH server of a qemu node."""
    with socket.create_server(("127.0.0.1", 0)) as finder:
        port = finder.getsockname()[1]
    forward = f"hostfwd_add management tcp:127.0.0.1:{port}-{MANAGEMENT.ip}:22"
    assert lab.call(lab.nodes[node].machine.execute("human-monitor-command", {"command-line": forward})) == ""
    return port


def add_administrator(lab, node, key):
    """The user ops, who logs in with the key at this path, which is made if need be, and needs a password for sudo."""
    if not key.exists():
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    lab.sh(
        f"useradd -m -G sudo ops && echo ops:{SUDO_PASSWORD} | chpasswd && mkdir /home/ops/.ssh && "
        f"echo '{Path(f'{key}.pub').read_text().strip()}' >/home/ops/.ssh/authorized_keys",
        node,
    )
