"""The `openstack` provider: servers that are made through the cloud's API and reached over SSH."""

from __future__ import annotations

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ..._model.errors import InputError, NodeUnreachableError
from ..._model.files import write_atomically
from ..._model.topology import MAX_NODES
from ..._model.trial import ImageUsed
from ..._model.userfile import unknown
from .. import programs
from ..management import FORWARDED_PROXY
from ..provider import LabContext, Node, Provider, Resource
from ..spec import LabSpec
from ..ssh import SshNode
from ..ssh.key import Key
from . import guest, quota, teardown
from .builder import Builder
from .cloud import Cloud
from .maker import Maker
from .settings import VARIABLE, Settings, read
from .site import Site, require_sdk
from .survey import Survey, refuse_overlap, survey

T = TypeVar("T")


class OpenStackProvider(Provider):
    builds_images = False
    proxy_url = f"http://{FORWARDED_PROXY}"

    def __init__(self) -> None:
        self._nodes: dict[str, SshNode] = {}
        self._images: dict[str, ImageUsed] = {}
        self._threads = ThreadPoolExecutor(MAX_NODES)
        self._stopped = threading.Event()
        self._maker: Maker | None = None
        self._folder: int | None = None

    def read_settings(self, value: object, base: Path) -> dict[str, Any]:
        return read(value, base).model_dump(mode="json")

    def check(self, spec: LabSpec) -> None:
        """What only the cloud knows is checked by `create`, before it makes anything."""
        require_sdk()
        programs.refuse_missing(programs.missing({"ssh": "openssh-client"}), "The openstack provider")
        settings = Settings.model_validate(spec.settings)
        for name, node in spec.nodes.items():
            if node.disks:
                raise InputError(f"The task gives {name} an empty disk, which the openstack provider cannot add.")
            if node.image not in settings.images:
                raise InputError(f"{VARIABLE}.images: {name} has the {unknown('image', node.image, settings.images)}")
        if settings.external_network:
            refuse_overlap(spec, settings.management_range, "management_range")

    async def create(self, spec: LabSpec, context: LabContext) -> Mapping[str, Node]:
        settings = Settings.model_validate(spec.settings)
        cloud, found = await self._in_thread(partial(self._look_around, spec, settings, context.lab_id))
        for name, image in found.images.items():
            digest = image.get("os_hash_value") or image.get("checksum") or image["id"]
            self._images[name] = ImageUsed(name=spec.nodes[name].image, digest=digest)

        key, host_keys = Key.new(), {name: Key.new() for name in spec.nodes}
        write_atomically(context.folder / guest.KEY_FILE, key.private)
        known = "".join(f"{name.lower()} {it.public}\n" for name, it in host_keys.items())
        write_atomically(context.folder / guest.KNOWN_HOSTS, known)
        # ssh would split the folder's own name at spaces, and expand any % in it.
        self._folder = os.open(context.folder, os.O_PATH)
        plain_folder = Path(f"/proc/{os.getpid()}/fd/{self._folder}")

        self._maker = Maker(cloud, context)
        builder = Builder(self._maker, spec, settings, found)
        context.progress("Creating the lab's networks")
        # These come first: a cloud may forbid them, and Neutron tells its policy only by refusing.
        await _together(self._in_thread(partial(builder.task_network, name)) for name in spec.networks)
        shared: list[Callable[[], None]] = [
            partial(builder.keypair, key.public),
            builder.security_group,
            builder.management_network,
        ]
        await _together(self._in_thread(step) for step in shared)

        async def start(name: str) -> None:
            image = settings.images[spec.nodes[name].image]
            user_data = guest.user_data(spec, name, image.user, host_keys[name], context.mirrors.get(name, ()))
            address = await self._in_thread(partial(builder.server, name, user_data))
            context.progress(f"{name}: its server ({found.flavors[name]['name']}) is active; waiting for {address}")
            node = self._nodes[name] = SshNode(
                name,
                guest.target(settings, name.lower(), image.user, address, plain_folder),
                context.folder,
                patience=settings.timeouts.boot,
                forwards=[f"{FORWARDED_PROXY}:{context.proxies[name]}"] if name in context.proxies else [],
                console=partial(builder.console, name),
            )
            try:
                await node.wait_until_started()
                await _run_script(node, image.script, settings.timeouts.boot)
            except NodeUnreachableError as error:
                raise await self._in_thread(partial(builder.failure, name, str(error))) from error

        await _together(map(start, spec.nodes))
        return self._nodes

    async def close(self) -> None:
        """A thread that is in the middle of a request is not waited for. `destroy` waits for its effect."""
        if self._maker:
            self._maker.stop()
        self._stopped.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for node in self._nodes.values():
            await node.close()
        if self._maker:
            self._maker.cloud.close()
        if self._folder is not None:
            os.close(self._folder)
            self._folder = None

    def destroy(self, folder: Path, resources: list[Resource]) -> None:
        teardown.destroy(folder, resources)

    def describe(self) -> dict[str, str]:
        return {}

    def images_used(self) -> Mapping[str, ImageUsed]:
        return self._images

    def _look_around(self, spec: LabSpec, settings: Settings, lab_id: str) -> tuple[Cloud, Survey]:
        cloud = Cloud(Site.of(settings, lab_id), self._stopped)
        found = survey(cloud, spec, settings)
        quota.require_room(cloud, spec, settings, found)
        return cloud, found

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)


async def _run_script(node: Node, script: str, seconds: int) -> None:
    if script and (done := await node.run(f"set -e\n{script}", timeout=seconds)).status != 0:
        ending = f"did not end in {seconds} s" if done.status is None else f"ended with status {done.status}"
        said = (done.stderr or done.stdout).decode(errors="replace").strip()[-1000:]
        raise InputError(f"On {node.name}, the script of its image in {VARIABLE} {ending}. {said}")


async def _together(work: Iterable[Awaitable[None]]) -> None:
    """The first failure ends the rest."""
    tasks = [asyncio.ensure_future(it) for it in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
