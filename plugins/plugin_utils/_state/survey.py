"""The first look at a node, on which the rest of a snapshot depends."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass

from .._model.kernel import Confinement
from .._model.state import Mount
from .._model.tree import name_text
from .session import Session, script_beside

_CAP_NET_ADMIN, _CAP_SYS_ADMIN = 1 << 12, 1 << 21


@dataclass(frozen=True)
class Survey:
    clock: float
    clock_offset: float
    utc_offset: int
    boot_id: str
    machine_ids: dict[str, str]
    root: bool
    mounts: dict[str, Mount]
    container: Confinement | None


def survey(session: Session) -> Survey:
    sent = time.time()
    answers = session.run(script_beside(__file__))
    # The clock is read first, about a third into the round trip.
    read_at = sent + (time.time() - sent) / 3
    session.tools = frozenset(answers.text("tools").split())
    zone, seconds = answers.text("clock").split()
    whole, _, fraction = seconds.partition(".")
    clock = float(seconds) if fraction.isdigit() else int(whole) + 0.5

    clock_offset = round(clock - read_at, 3)
    utc_offset = int(zone[0] + "1") * (int(zone[1:3]) * 3600 + int(zone[3:5]) * 60)
    if "freebsd" in session.tools:
        uuid = answers["uuid"].text.strip()
        return Survey(
            clock=clock,
            clock_offset=clock_offset,
            utc_offset=utc_offset,
            boot_id=re.sub(r"\D", "", answers.text("boot")),
            machine_ids={"hostuuid": uuid} if uuid.strip("0-") else {},
            container=None,
            root=answers.text("user").strip() == "0",
            mounts=dict(map(_freebsd_mount, answers.text("mounts").splitlines())),
        )

    lines: dict[bytes, list[bytes]] = {}
    for line in answers["identity"].output.split(b"\n"):
        source, _, content = line.partition(b":")
        lines.setdefault(source.rpartition(b"/")[2], []).append(content)
    return Survey(
        clock=clock,
        clock_offset=clock_offset,
        utc_offset=utc_offset,
        boot_id=name_text(lines.get(b"boot_id", [b""])[0]),
        machine_ids={
            name: value
            for name in ("machine-id", "product_uuid")
            if re.fullmatch(r"[\da-f-]{32,36}", value := name_text(lines.get(name.encode(), [b""])[0]).lower())
        },
        root=any(re.match(rb"Uid:\s+\d+\s+0\s", line) for line in lines[b"status"]),
        mounts=dict(map(parse_mount, lines[b"mountinfo"])),
        container=_confinement(lines[b"status"]) if "container" in answers else None,
    )


def _confinement(status: list[bytes]) -> Confinement:
    bounds = next((int(line.split()[1], 16) for line in status if line.startswith(b"CapBnd:")), -1)
    return Confinement(network=bool(bounds & _CAP_NET_ADMIN), mounts=bool(bounds & _CAP_SYS_ADMIN))


def unescape_mount_field(field: bytes) -> str:
    return name_text(re.sub(rb"\\([0-3][0-7]{2})", lambda found: bytes([int(found[1], 8)]), field))


def _freebsd_mount(line: str) -> tuple[str, Mount]:
    source, *point, kind, options, _, _ = line.split()
    mount = Mount(source=source, type=kind, options=tuple(sorted(options.split(","))))
    return unescape_mount_field(" ".join(point).encode()), mount


def parse_mount(line: bytes) -> tuple[str, Mount]:
    mount, _, filesystem = line.partition(b" - ")
    _, _, _, root, point, options, *_ = mount.split(b" ")
    kind, source, shared_options = filesystem.split(b" ")[:3]
    # Sizes and the like follow the memory found at boot; only flags and hidepid are compared.
    kept = set(options.decode().split(",") + re.findall(r"hidepid=\w+", name_text(shared_options)))
    origin = unescape_mount_field(source) + (f"[{unescape_mount_field(root)}]" if root != b"/" else "")
    return unescape_mount_field(point), Mount(source=origin, type=name_text(kind), options=tuple(sorted(kept)))
