"""The images that a lab needs."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from .._lab.egress import EgressSettings, Mirrors, load_egress, load_mirrors
from .._lab.images import (
    BuiltImage,
    ImportDefinition,
    build,
    cache,
    container,
    ensure_image,
    importing,
    load_definition,
)
from .._lab.images.definition import AnyDefinition, ContainerDefinition
from .._lab.qemu import settings as qemu
from .._lab.spec import LabSpec, NodeSpec
from .._model.errors import InputError
from .._model.task import Task
from .._report.terminal import printable
from . import image_noise
from .play import Play, TaskResult
from .variables import Variables

KnownMirrors = dict[str, str] | None
"""Asking apt is slow, so the first stage passes the mirrors on, unless they hold a login."""


def locate(typed: str, base: Path, origin: str = "aftermath_image") -> str:
    """Check an image's name or file, and return the path of its definition."""
    try:
        return str(load_definition(typed, base).path)
    except InputError as error:
        raise InputError(str(error).replace("aftermath_image", origin, 1)) from error


def fit(spec: LabSpec) -> None:
    """Give each node the least that its imported image needs, or refuse a provider that cannot run its image."""
    for name, node in spec.nodes.items():
        definition = load_definition(node.image)
        if isinstance(definition, ContainerDefinition) and spec.provider != "podman":
            raise InputError(
                f"{name} has the container's image {definition.name}, which has no kernel for {spec.provider} to boot. "
                "Set aftermath_provider to podman."
            )
        if isinstance(definition, ImportDefinition):
            if spec.provider != "qemu":
                raise InputError(f"{name} has the imported image {definition.name}, which needs the qemu provider.")
            node.memory, node.cpus = max(node.memory, definition.guest.memory), max(node.cpus, definition.guest.cpus)


def can_fork(spec: LabSpec, task: Task) -> bool:
    """A node of an imported image cannot be."""
    images = {spec.nodes[name].image for name in task.agent_nodes}
    return not any(isinstance(load_definition(image), ImportDefinition) for image in images)


def router_platform(task: Task, variables: Variables, base: Path, lab: LabSpec | None = None) -> str | None:
    """The network system that all the task's routers run, if there is one. `lab` is one that exists already."""
    routers = [name for name, node in task.nodes.items() if node.role == "router"]
    if not routers or (lab.provider if lab else variables.required("aftermath_provider", "qemu").lower()) != "qemu":
        return None
    spec = lab or LabSpec.for_task(task, routers=variables.names("aftermath_router"))
    platforms = set()
    for name in filter(spec.nodes.__contains__, routers):
        own = task.nodes[name].image
        origin = f"{task.file}: nodes.{name}.image" if own else "aftermath_router"
        definition = load_definition(locate(spec.nodes[name].image, task.folder if own else base, origin))
        platforms.add(definition.guest.platform if isinstance(definition, ImportDefinition) else "linux")
    return platforms.pop() if len(platforms) == 1 and "linux" not in platforms else None


def sources(play: Play, known: KnownMirrors = None) -> tuple[Mirrors, EgressSettings]:
    """Each stage reads these anew, since they may hold logins, which must not be in a task's result."""
    variables = Variables(play.variables)
    mirrors = load_mirrors(known or variables.value("aftermath_mirrors"))
    return mirrors, load_egress(variables.value("aftermath_egress"), play.base)


def check_sources(play: Play, names: Iterable[str]) -> KnownMirrors:
    """Refuse bad mirror or egress settings, and a controller that cannot build the images which it lacks."""
    mirrors, _ = sources(play)
    for definition in map(load_definition, names):
        check_can_make(definition, mirrors, qemu_of(play))
    return None if any(mirror.real.login for mirror in mirrors.all) else mirrors.reveal()


def check_can_make(definition: AnyDefinition, mirrors: Mirrors, settings: qemu.QemuSettings) -> None:
    if cache.locate(definition, mirrors).folder.is_dir():
        return
    if isinstance(definition, ImportDefinition):
        importing.check(definition, settings)
    elif isinstance(definition, ContainerDefinition):
        container.check()
    else:
        build.refuse_controller()


def ensure(play: Play, spec: LabSpec, known: KnownMirrors) -> tuple[dict[str, BuiltImage], bool]:
    """Return the images by name, and whether any had to be built."""
    mirrors, egress = sources(play, known)
    steps: list[str] = []

    def progress(step: str) -> None:
        steps.append(step)
        play.show(printable(step))

    built: dict[str, BuiltImage] = {}
    for name, node in spec.nodes.items():
        if node.image not in built:
            built[node.image] = ensure_image(node.image, mirrors, egress, progress, qemu_of(play))
            image_noise.ensure_learnt(built[node.image], spec, name, (mirrors, egress), progress)
    return built, bool(steps)


def lab_for(image: str, settings: qemu.QemuSettings, layout: LabSpec | None = None) -> LabSpec:
    """A lab of this image alone, under the provider that can run it."""
    spec = (layout or LabSpec(nodes={"node1": NodeSpec()})).model_copy(deep=True)
    if isinstance(load_definition(image), ContainerDefinition):
        spec.provider = "podman"
    else:
        spec.settings = settings.model_dump(mode="json", exclude_none=True)
    for node in spec.nodes.values():
        node.image = image
    fit(spec)
    return spec


def build_image(play: Play) -> TaskResult:
    name = locate(Variables(play.variables).required("aftermath_image", "debian12"), play.base)
    built, changed = ensure(play, lab_for(name, qemu_of(play)), check_sources(play, [name]))
    if built[name].imported:
        from .._lab.qemu.imported.template import ensure_first_template

        ensure_first_template(built[name], qemu_of(play), lambda step: play.show(printable(step)))
    play.show(f"The image {printable(built[name].name)} is in {printable(str(built[name].folder))}.")
    return {"changed": changed}


def qemu_of(play: Play) -> qemu.QemuSettings:
    """Importing an image boots it."""
    return qemu.read(Variables(play.variables).value(qemu.VARIABLE), play.base)
