"""Finding labs, and destroying them from their records alone."""

from __future__ import annotations

import json
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from .._model.errors import HarnessError, InputError
from .._model.files import locked
from .location import LAB_MARK
from .provider import load_provider
from .records import LabFolder, LabRecord, kill_marked


@dataclass(frozen=True)
class LabStatus:
    id: str
    live: bool
    record: LabRecord | None
    """None if it is not written yet, or cannot be read."""


def list_labs() -> list[LabStatus]:
    """This user's labs, oldest first."""
    labs = []
    for folder in LabFolder.all():
        try:
            record = folder.read()
        except InputError:
            record = None
        live = folder.is_live()
        if folder.path.exists():
            labs.append(LabStatus(folder.id, live, record))
    return sorted(labs, key=lambda lab: lab.record.created if lab.record else 0)


def destroy_lab(lab_id: str) -> None:
    """Remove all of a lab, live or not. Its record stays if anything else must, so that this can be tried again."""
    folder = LabFolder(lab_id)
    with ExitStack() as stack:
        with suppress(FileNotFoundError):  # whoever is at it already is not cut off halfway
            stack.enter_context(locked(folder.path))
        kill_marked(LAB_MARK, lab_id)
        if record := _surviving_record(folder):
            load_provider(record.provider).destroy(folder.path, record.resources)
        folder.remove()


def _surviving_record(folder: LabFolder) -> LabRecord | None:
    """A record that is missing or cut off names nothing to look for. One from a later version does, so it raises."""
    try:
        content = folder.record_file.read_bytes()
        json.loads(content)
    except (FileNotFoundError, ValueError):
        return None
    except OSError as error:
        raise HarnessError(f"Cannot read {folder.record_file}: {error.strerror}.") from error
    return LabRecord.parse(content, folder.record_file)
