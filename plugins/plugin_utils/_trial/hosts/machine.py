"""Telling a new machine from the one that a host's name stood for before."""

from __future__ import annotations

import re

from ..._model.snapshot import Header
from ..._model.stored import Record

# podman and Docker mount these from a folder that is named after the container.
_ENGINES_FILES = ("/run/.containerenv", "/etc/hostname")
_BOOT_ID = "/proc/sys/kernel/random/boot_id"


class Machine(Record):
    ids: dict[str, str]
    """As in a snapshot's header. Clones share the machine id, and a host's containers its firmware UUID."""
    container_id: str | None
    boot_id: str | None
    """None: it is the kernel's, which the machine shares."""

    @classmethod
    def of(cls, header: Header) -> Machine:
        mounts = header.state.mounts
        sources = " ".join(mounts[path].source for path in _ENGINES_FILES if header.container and path in mounts)
        container_id = re.search(r"(?<=/)[0-9a-f]{64}(?=/)", sources)
        has_own_boot = not header.container or _BOOT_ID in mounts
        return cls(
            ids=header.machine,
            container_id=container_id[0] if container_id else None,
            boot_id=header.boot_id if has_own_boot else None,
        )

    def is_new(self, earlier: Machine, *, recreated: bool) -> bool:
        """`recreated` is Molecule's word, which holds unless the machine shows that it has been there all along."""
        if self.container_id and earlier.container_id:
            return self.container_id != earlier.container_id
        if self.boot_id and self.boot_id == earlier.boot_id:  # also when the change gave it another machine id
            return False
        return recreated or any(earlier.ids.get(name, value) != value for name, value in self.ids.items())
