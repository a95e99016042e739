"""One node's container: making it, and starting it with its cables plugged in."""

from __future__ import annotations

import asyncio
import io
import os
import re
import resource
import shutil
import tarfile
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from ..._model.errors import HarnessError
from ..console import Console
from ..identity import addresses_of, identity_files, mode_of
from ..management import PROXY
from ..platforms.linux import packages_script
from ..programs import dying_with_us
from ..provider import LabContext, Resource
from ..spec import LabSpec
from ..watcher import Listener
from . import cgroups
from .engine import LABEL, Engine, fields, removal, run
from .network import Network
from .settings import PodmanSettings
from .watcher import Watcher

ROOT_ID = 0x6FFF0000
"""Who a container's root is on the controller: the start of the last block that systemd sets aside for containers."""
# They hold only in the container's user namespace, and so give no power over the controller's kernel.
_CAPABILITIES = "AUDIT_WRITE,MKNOD,NET_ADMIN,NET_RAW,SYS_ADMIN,SYS_BOOT,SYS_NICE,SYS_PTRACE,SYS_RESOURCE"
_CHANNEL = Path(__file__).parents[1] / "channel"
_SHARED_FILES = (Path(__file__).with_name("init.sh"), _CHANNEL / "daemon.pl", _CHANNEL / "aftermath-channel.service")
_MOST_TASKS = 4096
_CONSOLE_TAIL = 256 * 1024


class Container:
    def __init__(self, spec: LabSpec, node: str, context: LabContext, networks: Sequence[Network], image: str) -> None:
        number = list(spec.nodes).index(node)
        self.node = node
        self.name = f"aftermath-{context.lab_id}-{number}"
        self.shared = context.folder.absolute() / f"node{number}"
        """Read-only in the container, as /run/aftermath."""
        self._addresses = {name: address for name, address in addresses_of(spec, node).items() if address}
        self._is_own = context.images[spec.nodes[node].image].container
        self.addressed = [] if self._is_own else list(self._addresses)
        """The interfaces that systemd-networkd sets up. A user's own image need not have it."""
        self._context, self._networks, self._image = context, networks, image
        self._ports: dict[Network, str] = {}
        self._cut: set[Network] = set()
        self._pid = 0
        self._watcher: Watcher | None = None
        self._layer = self.shared.with_suffix(".layer")
        self._pid_file = self.shared.with_suffix(".pid")
        self._upper: str | None = None
        self._memory = spec.nodes[node].memory
        self._podman = Engine(context.folder)
        self._label = f"--label={LABEL}={context.lab_id}"
        files = identity_files(spec, node, uuid.uuid4().hex, context.images[spec.nodes[node].image].mirrors)
        self._identity = _archive(_for_own_image(files) if self._is_own else files)
        self._mac_prefix = b"\x02" + os.urandom(4)
        paths = dict.fromkeys(PodmanSettings.model_validate(spec.settings).volumes)
        self._volumes = {f"{self.name}-{index}": path for index, path in enumerate(paths)}

    def share_files(self) -> None:
        self.shared.mkdir()
        self.shared.chmod(0o755)
        for source in _SHARED_FILES:
            shutil.copyfile(source, self.shared / source.name)
            (self.shared / source.name).chmod(0o644)

    async def create(self) -> None:
        for volume in self._volumes:
            self._context.record(Resource("volume", volume))
            await self._podman("volume", "create", self._label, volume)
        self._context.record(Resource("container", self.name))
        await self._create()

    async def keep_layer(self) -> None:
        """From now on, `recreate` starts from the container as it is. `podman commit` would garble the owners."""
        if not self._layer.exists():
            await self._podman("pause", self.name)
            try:
                await _copy_tree(await self._own_layer(), self._layer)
            finally:
                await self._podman("unpause", self.name)
            self._identity = b""

    async def recreate(self) -> None:
        await self._podman(*removal("container", self.name))
        await self._create()
        if self._layer.exists():
            await _copy_tree(self._layer, await self._own_layer())

    async def start(self) -> int:
        """Return a pidfd of its first process. Each start has a new network namespace, as a boot has."""
        await self._podman("init", self.name)
        pid = int(self._pid_file.read_text())
        descriptor = os.pidfd_open(pid)
        try:
            cgroups.delegate(pid, ROOT_ID)
            for number, network in enumerate(self._networks):
                mac = (self._mac_prefix + bytes([number])).hex(":")
                self._ports[network] = await network.plug(pid, f"eth{number}", mac, up=network not in self._cut)
            if self._is_own:
                await self._set_addresses(pid)
            self._pid = pid
            await self._start_watcher()
            await self._podman("start", self.name)
        except BaseException:
            os.close(descriptor)
            raise
        return descriptor

    async def wait(self, descriptor: int) -> int:
        """Return the exit status of its first process."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(descriptor, ended.set)
        try:
            await ended.wait()
        finally:
            loop.remove_reader(descriptor)
            self._ports.clear()
        await self.stop_watcher()
        status = int(await self._podman("wait", self.name))
        await self._podman("container", "cleanup", self.name)
        return status

    async def watch(self, listener: Listener) -> None:
        self._watcher = Watcher(listener)
        await self._start_watcher()

    async def stop_watcher(self) -> None:
        if self._watcher:
            await self._watcher.stop()

    async def set_link(self, network: Network, *, up: bool) -> None:
        """A cut lasts through restarts."""
        self._cut = self._cut - {network} if up else self._cut | {network}
        if port := self._ports.get(network):
            await network.set_port(port, up=up)

    def forget_identity(self) -> None:
        """Once it has started, the files are the node's to change."""
        (self.shared / "identity.tar").unlink(missing_ok=True)

    def console_text(self) -> str:
        console = Console()
        if (path := self.shared / "console.log").exists():
            with path.open("rb") as log:
                log.seek(max(path.stat().st_size - _CONSOLE_TAIL, 0))
                console.data_received(re.sub(rb"(?m)^\S+ std(?:out|err) (?:F |P (.*)\n)", rb"\1", log.read()))
        return console.text()

    async def _set_addresses(self, pid: int) -> None:
        steps = (f"ip address add {it} dev {name} && ip link set {name} up" for name, it in self._addresses.items())
        await asyncio.to_thread(run, "nsenter", f"--net=/proc/{pid}/ns/net", "sh", "-c", " && ".join(steps))

    async def _start_watcher(self) -> None:
        if self._watcher and self._watcher.wanted:
            await self._watcher.start(self._pid, await self._upper_folder())

    async def _upper_folder(self) -> str:
        if self._upper is None:
            self._upper = await self._podman("inspect", "--format={{.GraphDriver.Data.UpperDir}}", self.name)
        return self._upper

    async def _own_layer(self) -> Path:
        """The folder with all in which the container differs from its image."""
        if not (folder := await self._upper_folder()).startswith("/"):
            raise HarnessError("Recreation needs podman's storage driver overlay.")
        return Path(folder)

    async def _create(self) -> None:
        # The log is in the node's sight, so that snapshots search it like any other.
        for name, content in {"console.log": b"", "identity.tar": self._identity}.items():
            if content or name == "console.log":
                (self.shared / name).write_bytes(content)
                (self.shared / name).chmod(0o600)
                os.chown(self.shared / name, ROOT_ID, ROOT_ID)
        self._upper = None
        await self._podman("--default-mounts-file=/dev/null", "create", *self._options(), self._image)

    def _options(self) -> list[str]:
        files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 524288)
        volumes = (fields("type=volume", f"src={name}", f"dst={path}") for name, path in self._volumes.items())
        return [
            *(f"--name={self.name}", self._label, f"--hostname={self.node}", "--pull=never", "--tty"),
            *(f"--uidmap=0:{ROOT_ID}:65536", f"--gidmap=0:{ROOT_ID}:65536", f"--cap-add={_CAPABILITIES}"),
            *("--network=none", "--no-hosts", "--ipc=none", "--pid=private", "--uts=private", "--cgroupns=private"),
            *("--http-proxy=false", "--env-host=false", "--unsetenv-all", "--systemd=false"),
            # systemd mounts for its services' sandboxes, and sets the sysctls of the container's network.
            *("--security-opt=unmask=ALL", "--security-opt=apparmor=unconfined", "--security-opt=label=disable"),
            *(f"--memory={self._memory}m", f"--pids-limit={_MOST_TASKS}"),
            # podman's own limits can be above ours, which not every root may raise.
            *(f"--ulimit=nofile=1024:{files}", f"--ulimit=nproc={_process_limit()}"),
            *("--log-driver=k8s-file", f"--log-opt={fields(f'path={self.shared}/console.log')}"),
            f"--pidfile={self._pid_file}",
            "--tmpfs=/run:rw,nosuid,nodev,noexec,mode=755,notmpcopyup",
            f"--mount={fields('type=bind', f'src={self.shared}', 'dst=/run/aftermath', 'ro=true')}",
            *(f"--mount={volume}" for volume in volumes),
            '--entrypoint=["/bin/sh", "/run/aftermath/init.sh"]',
        ]


async def _copy_tree(source: Path, target: Path) -> None:
    await asyncio.to_thread(run, *dying_with_us("cp", "--archive", "--no-target-directory", str(source), str(target)))


def _process_limit() -> int:
    """podman takes a limit above the number of pids for "as many as possible"."""
    ours = resource.getrlimit(resource.RLIMIT_NPROC)[1]
    return min(ours, 16384) if ours > 0 else 16384


def _for_own_image(files: dict[str, bytes]) -> dict[str, bytes]:
    """Which package manager it has shows only inside, so a script that init.sh runs tells it of the proxy."""
    script = packages_script(f"http://{PROXY}", files["/etc/apt/apt.conf.d/80aftermath-proxy"].decode())
    kept = {path: it for path, it in files.items() if not path.startswith(("/etc/apt/", "/etc/systemd/network/"))}
    return kept | {"/run/aftermath-identity.sh": script.encode()}


def _archive(files: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path.lstrip("/"))
            entry.size, entry.mode, entry.mtime = len(content), mode_of(path), int(time.time())
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()
