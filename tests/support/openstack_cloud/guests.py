"""Real QEMU guests behind the fake hypervisor's servers.

Each boots with the config drive that Nova made, and has its ports' MAC addresses. The first port is a user-mode network
that lets nothing out. Each other network is a cable between its two ports.
"""

import json
import shlex
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.programs import dying_with_us

KERNEL_ARGUMENTS = "root=/dev/vda rw console=ttyS0 mitigations=off nokaslr cryptomgr.notests no_timer_check nowatchdog"


class Guests:
    def __init__(self, cloud, folder):
        self._cloud, self._folder = cloud, folder
        self._image = ensure_image(Path(__file__).with_name("guest.yml")).folder
        self._machines, self._ports, self._cables = {}, {}, set()
        self.ended = threading.Event()
        bastion = [sys.executable, "-I", str(Path(__file__).with_name("bastion.py")), str(folder)]
        self.ssh_args = ["-o", f"ProxyCommand={shlex.join(bastion)} %h"]
        self._initrd = folder / "initrd"
        self._initrd.write_bytes((self._image / "initrd.cpio").read_bytes() + _init_archive())

    def watch(self):
        try:
            while not self.ended.wait(1):
                servers = {path.parent for path in self._cloud.folder.glob("servers/*/ports.json")}
                for server in servers - self._machines.keys():
                    self._machines[server] = self._boot(server)
                for server in self._machines.keys() - servers:
                    self._stop(server)
                self._route(servers)
        finally:
            for server in list(self._machines):
                self._stop(server)

    def _stop(self, server):
        machine = self._machines.pop(server)
        machine.kill()
        machine.wait()

    def _route(self, servers):
        """Tell the bastion which guest each floating address leads to."""
        unrouted = {server.name for server in servers if not (self._folder / f"{server.name}.routed").exists()}
        for address in self._cloud.team.neutron("floatingips") if unrouted else ():
            server = (address["port_details"] or {}).get("device_id")
            if server in unrouted:
                (self._folder / address["floating_ip_address"]).write_text(str(self._ports[server]))
                (self._folder / f"{server}.routed").touch()

    def _boot(self, server):
        drive = self._folder / f"{server.name}.drive"
        subprocess.run(
            ["mke2fs", "-q", "-t", "ext4", "-L", "config-2", "-d", server / "drive", drive, "8M"], check=True
        )
        first, *others = json.loads((server / "ports.json").read_text())
        subnet = first["network"]["subnets"][0]
        address, port = subnet["ips"][0]["address"], self._ports.setdefault(server.name, _free_port())
        # QEMU wants two addresses of the range for itself.
        prefix = address.rpartition(".")[0]
        own = f"host={subnet['gateway']['address']},dns={prefix}.{254 if address.endswith('.2') else 2}"
        forward = f"hostfwd=tcp:127.0.0.1:{port}-{address}:22"
        netdevs = [f"user,restrict=on,ipv6=off,net={subnet['cidr']},{own},dhcpstart={address},{forward}"]
        netdevs += [self._cable(it["network"]["id"]) for it in others]
        command = ["qemu-system-x86_64", "-nodefaults", "-display", "none", "-m", "512", "-accel", "tcg,tb-size=256"]
        command += ["-cpu", "qemu64,+rdrand,-svm", "-serial", f"file:{server / 'console'}"]
        command += ["-kernel", self._image / "vmlinuz", "-initrd", self._initrd, "-append", KERNEL_ARGUMENTS]
        command += ["-drive", f"if=virtio,format=raw,snapshot=on,file={self._image / 'root.raw'}"]
        command += ["-drive", f"if=virtio,format=raw,readonly=on,file={drive}"]
        for number, (netdev, it) in enumerate(zip(netdevs, [first, *others], strict=True)):
            command += ["-netdev", f"{netdev},id=n{number}"]
            command += ["-device", f"virtio-net-pci,netdev=n{number},mac={it['address']},romfile="]
        return subprocess.Popen(dying_with_us(*map(str, command)), stdin=subprocess.DEVNULL, cwd=self._folder)

    def _cable(self, network):
        near, far = ("b", "a") if network in self._cables else ("a", "b")
        self._cables.add(network)
        return f"dgram,local.type=unix,local.path={network}.{near},remote.type=unix,remote.path={network}.{far}"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as finder:
        return finder.getsockname()[1]


def _init_archive():
    """The image's initramfs has no /init. This one, unlike the qemu provider's, adds nothing to the guest."""
    init = (
        b"#!/bin/sh\nPATH=/bin\nmount -t devtmpfs devtmpfs /dev\nfor module in /modules/*; do insmod $module; done\n"
        b"mount -t ext4 /dev/vda /root\nmount -o move /dev /root/dev\nexec run-init /root /sbin/init\n"
    )
    archive = b""
    for name, mode, content in (("init", 0o100755, init), ("TRAILER!!!", 0, b"")):
        fields = (1, mode, 0, 0, 1, 0, len(content), 0, 0, 0, 0, len(name) + 1, 0)
        for part in (f"070701{''.join(f'{field:08x}' for field in fields)}{name}\0".encode(), content):
            archive += part + bytes(-len(part) % 4)
    return archive


@contextmanager
def guests_behind(cloud, folder):
    guests = Guests(cloud, folder)
    watcher = threading.Thread(target=guests.watch)
    watcher.start()
    try:
        yield guests
    finally:
        guests.ended.set()
        watcher.join()
