"""The units of a user's own service manager. No snapshot lists them, so they are known by their files."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.expect import matches
from ..._model.tree import basename
from ..changes import Ref
from .index import Index, Seeds

_FOLDERS = ("{home}/.config/systemd/user", "{home}/.local/share/systemd/user", "/etc/systemd/user")


def user_unit_seeds(index: Index) -> Seeds:
    """An enabled one that `expect` names. Each is keyed `user/unit`."""
    facts = index.facts
    links = [path for path in facts.edits if "/systemd/user/" in path and ".wants/" in path]
    for user, link in ((user, link) for link in links for user in facts.now.users):
        unit = basename(link)
        globs = facts.expect.jobs if unit.endswith(".timer") else facts.expect.services
        if link.startswith(f"{facts.now.users[user].home}/.") and any(
            matches(globs, it) for it in (unit, unit.rpartition(".")[0])
        ):
            yield "services", ("user_units", f"{user}/{unit}")


def from_user_unit(index: Index, key: str) -> Iterator[Ref]:
    facts = index.facts
    name, _, unit = key.partition("/")
    if not (user := facts.now.users.get(name)):
        return
    for folder in (it.format(home=user.home) for it in _FOLDERS):
        yield from (("files", path) for path in facts.tree.glob(f"{folder}/{unit}", f"{folder}/*.wants/{unit}"))
        drop_ins = facts.tree.glob(f"{folder}/{unit}.d/*.conf")
        yield from (("files", path) for path in drop_ins if not index.litter.bars(path))
    if not unit.endswith(".service"):
        yield "user_units", f"{key.rpartition('.')[0]}.service"
    yield "links", f"/var/lib/systemd/linger/{name}"
    yield "use", f"user@{user.uid}.service/{unit}"
    yield from (
        ("processes", it)
        for it, process in facts.now.processes.items()
        if (process.unit, process.uid) == (unit, user.uid)
    )
