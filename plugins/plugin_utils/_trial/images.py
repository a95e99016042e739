"""The images that a lab needs."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from .._lab import programs
from .._lab.egress import EgressSettings, Mirrors, load_egress, load_mirrors
from .._lab.images import BuiltImage, build, cache, ensure_image, load_definition
from .._model.errors import InputError
from .._report.terminal import printable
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


def sources(play: Play, known: KnownMirrors = None) -> tuple[Mirrors, EgressSettings]:
    """Each stage reads these anew, since they may hold logins, which must not be in a task's result."""
    variables = Variables(play.variables)
    mirrors = load_mirrors(known or variables.value("aftermath_mirrors"))
    return mirrors, load_egress(variables.value("aftermath_egress"), play.base)


def check_sources(play: Play, names: Iterable[str]) -> KnownMirrors:
    """Refuse bad mirror or egress settings, and a controller that cannot build the images which it lacks."""
    mirrors, _ = sources(play)
    if not all(cache.locate(load_definition(name), mirrors).folder.is_dir() for name in names):
        programs.refuse_missing(build.missing_programs(), "Building an image")
    return None if any(mirror.real.login for mirror in mirrors.all) else mirrors.reveal()


def ensure(play: Play, names: Iterable[str], known: KnownMirrors) -> tuple[dict[str, BuiltImage], bool]:
    """Return the images by name, and whether any had to be built."""
    mirrors, egress = sources(play, known)
    steps: list[str] = []

    def progress(step: str) -> None:
        steps.append(step)
        play.show(printable(step))

    return {name: ensure_image(name, mirrors, egress, progress) for name in dict.fromkeys(names)}, bool(steps)


def build_image(play: Play) -> TaskResult:
    name = locate(Variables(play.variables).required("aftermath_image", "debian12"), play.base)
    built, changed = ensure(play, [name], check_sources(play, [name]))
    play.show(f"The image {printable(built[name].name)} is in {printable(str(built[name].folder))}.")
    return {"changed": changed}
