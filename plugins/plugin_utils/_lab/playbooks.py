"""Nodes that the user's own playbooks create and destroy, and that are reached over SSH."""

from __future__ import annotations

import asyncio
import json
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, TypeAdapter

from .._model import taskfolder, userfile
from .._model.errors import HarnessError, InputError, NodeUnreachableError
from .._model.files import in_memory, write_atomically
from .._model.paths import user_path
from .._model.stored import Document
from .._model.trial import ImageUsed
from . import ansible_run, identity, programs
from .location import LAB_MARK
from .management import FORWARDED_PROXY
from .provider import LabContext, Node, Provider, Resource
from .records import kill_marked
from .spec import LabSpec
from .ssh import SshNode, SshTarget
from .ssh.fitness import Needs, objection
from .ssh.key import Key

VARIABLE = "aftermath_playbooks"
# Not the lab's own mark: a daemon that `create` starts, such as a user's libvirtd, may serve others too.
_CREATING = "_AFTERMATH_CREATING"
_ORDER, _CREATED, _WORK, _INVENTORY = "playbooks.json", "create-ended", "work", "inventory.yml"


class PlaybooksSettings(userfile.UserModel):
    """The value of `aftermath_playbooks`."""

    create: userfile.Text
    """The playbook that makes the nodes, and adds them to the inventory."""
    destroy: userfile.Text
    """The playbook that removes whatever `create` has made, also if that stopped halfway."""
    boot_timeout: int = Field(default=600, gt=0)
    """Seconds that a node may take to start, or to come back."""


class Order(Document):
    """All that it takes to run either playbook, but for the credentials."""

    create: Path
    destroy: Path
    boot_timeout: int
    base: Path
    collection_paths: list[str] = Field(default_factory=list)
    needs: Needs = Field(default_factory=Needs)
    variables: dict[str, Any] = Field(default_factory=dict)

    def play(
        self,
        playbooks: Sequence[Path],
        folder: Path,
        creating: str | None = None,
        on_task: Callable[[str], None] = lambda name: None,
        is_cancelled: Callable[[], bool] = lambda: False,
    ) -> ansible_run.Complaint | None:
        environment = {
            LAB_MARK: None,
            _CREATING: creating,
            "ANSIBLE_CACHE_PLUGIN": "memory",  # facts hold the environment
            "ANSIBLE_HOST_PATTERN_MISMATCH": "error",  # a play without hosts must not pass for done
        }
        if self.collection_paths:
            environment["ANSIBLE_COLLECTIONS_PATH"] = os.pathsep.join(self.collection_paths)
        variables = json.dumps(ansible_run.literal(self.variables))
        return ansible_run.run(
            ["-i", folder / _WORK / _INVENTORY, "-e", variables, *playbooks],
            cwd=self.base if self.base.is_dir() else folder,
            scratch=folder,
            environment=environment,
            on_task=on_task,
            is_cancelled=is_cancelled,
        )


class PlaybooksProvider(Provider):
    builds_images = False
    runs_playbooks = True

    def __init__(self) -> None:
        self._nodes: dict[str, SshNode] = {}
        self._images: dict[str, ImageUsed] = {}
        self._closed = threading.Event()

    def read_settings(self, value: object, base: Path) -> dict[str, Any]:
        given = userfile.parse(value or {}, PlaybooksSettings, VARIABLE)
        create, destroy = (user_path(it, base) for it in (given.create, given.destroy))
        for path in (create, destroy):
            if not taskfolder.is_playbook(path):
                raise InputError(f"{VARIABLE}: {path} is not a playbook: it has no play with `hosts`.")
        return Order(create=create, destroy=destroy, boot_timeout=given.boot_timeout, base=base).model_dump(mode="json")

    def check(self, spec: LabSpec) -> None:
        programs.refuse_missing(programs.missing({"ssh": "openssh-client"}), "The playbooks provider")

    async def create(self, spec: LabSpec, context: LabContext) -> Mapping[str, Node]:
        order = Order.model_validate(spec.settings)
        order.variables = _lay_out(spec, context)
        order.write(context.folder / _ORDER)
        context.record(Resource("playbooks", context.lab_id))
        loop = asyncio.get_running_loop()

        def show(task: str) -> None:
            loop.call_soon_threadsafe(context.progress, f"create: {task}")

        logins = await asyncio.to_thread(self._run_create, order, list(spec.nodes), context, show)
        for name, login in logins.items():
            forwards = [f"{FORWARDED_PROXY}:{context.proxies[name]}"] if name in context.proxies else []
            self._nodes[name] = SshNode(name, login, context.folder, patience=order.boot_timeout, forwards=forwards)
            self._images[name] = ImageUsed(name=spec.nodes[name].image, digest="")
        found = await asyncio.gather(*(_problem(node, spec, order.needs) for node in self._nodes.values()))
        if problems := [f"{name} {it}" for name, it in zip(logins, found, strict=True) if it]:
            raise HarnessError(f"The nodes of {order.create} cannot serve. {' '.join(problems)}")
        return self._nodes

    def _run_create(
        self, order: Order, nodes: list[str], context: LabContext, show: Callable[[str], None]
    ) -> dict[str, SshTarget]:
        with in_memory() as answer:  # logins may have passwords
            tasks = [
                {"name": "Read the inventory", "ansible.builtin.meta": "refresh_inventory"},
                {"name": "Look up the logins", "aftermath.lab._logins": {"hosts": nodes, "dest": str(answer)}},
            ]
            play = {"hosts": "localhost", "gather_facts": False, "strategy": "ansible.builtin.linear", "tasks": tasks}
            write_atomically(ours := context.folder / "logins.yml", json.dumps([play]))
            complaint = order.play([order.create, ours], context.folder, context.lab_id, show, self._closed.is_set)
            if not self._closed.is_set():
                (context.folder / _CREATED).touch()
            if complaint or not answer.read_bytes():
                raise HarnessError(f"{order.create} failed: {complaint or 'it ended before it had any node.'}")
            return TypeAdapter(dict[str, SshTarget]).validate_json(answer.read_bytes())

    async def close(self) -> None:
        self._closed.set()
        for node in self._nodes.values():
            await node.close()

    def destroy(self, folder: Path, resources: list[Resource]) -> None:
        for lab in resources:
            if not (folder / _CREATED).exists():  # else it could make something that `destroy` has looked for already
                kill_marked(_CREATING, lab.id)
            order = Order.read(folder / _ORDER)
            if complaint := order.play([order.destroy], folder):
                raise HarnessError(
                    f"{order.destroy} failed, so machines of lab {lab.id} may be left: {complaint} "
                    "`aftermath gc` runs it again."
                )

    def describe(self) -> dict[str, str]:
        return {}

    def images_used(self) -> Mapping[str, ImageUsed]:
        return self._images


def _lay_out(spec: LabSpec, context: LabContext) -> dict[str, Any]:
    """Make the playbooks' folder, and return their variables."""
    work, key = context.folder / _WORK, Key.new()
    write_atomically(work / "id_ed25519", key.private)
    write_atomically(work / _INVENTORY, "all: {}\n")
    nodes = {
        name: {
            **node.model_dump(mode="json"),
            "networks": {network: it and str(it) for network, it in spec.interfaces(name).items()},
            "etc_hosts": identity.etc_hosts(spec, name),
            "apt_proxy": identity.apt_proxy(spec, FORWARDED_PROXY, context.mirrors.get(name, ())),
        }
        for name, node in spec.nodes.items()
    }
    return {
        "aftermath_lab": context.lab_id,
        "aftermath_lab_dir": str(work),
        "aftermath_nodes": nodes,
        "aftermath_networks": {name: str(network) for name, network in spec.networks.items()},
        "aftermath_inventory_file": str(work / _INVENTORY),
        "aftermath_private_key_file": str(work / "id_ed25519"),
        "aftermath_public_key": key.public,
        "aftermath_proxy": f"http://{FORWARDED_PROXY}",
    }


async def _problem(node: SshNode, spec: LabSpec, needs: Needs) -> str | None:
    """What would otherwise be blamed on the agent."""
    try:
        await node.wait_until_started()
    except NodeUnreachableError as error:
        return f"cannot be reached: {error}"
    if problem := await objection(node, spec, needs):
        return problem
    for other in spec.hosts_seen_by(node.name):
        if (await node.run(f"getent hosts {other}")).status == 2:
            return f"cannot resolve the name {other}. Give it its etc_hosts."
    return None
