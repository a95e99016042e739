"""What it takes to start a workstation. It holds logins, so it is never stored."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from .._lab.images import BuiltImage
from .._lab.spec import LabSpec
from .._model.stored import Record

NODE = "workstation"


class Order(Record):
    spec: LabSpec
    images: dict[str, BuiltImage]
    mirrors: dict[str, Any]
    egress: dict[str, Any]
    label: str
    folder: Path | None
    environment: dict[str, str]
    """The controller's, for the workstation's supervisor."""
