"""The variable `aftermath_qemu`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from ..._model.paths import user_path
from ..._model.userfile import Text, UserModel
from ..egress.variables import parse_variable

VARIABLE = "aftermath_qemu"

Accelerator = Literal["kvm", "tcg"]


def _cpu(typed: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.+=,-]{0,999}", typed.strip(), re.ASCII):
        raise ValueError("must be a value of QEMU's -cpu, such as Haswell or host,pmu=off")
    return typed.strip()


class QemuSettings(UserModel):
    """What is left out is probed."""

    binary: Text | None = None
    """QEMU for x86-64, as a path or as a name on PATH."""
    accelerator: Accelerator | None = None
    cpu: Annotated[str, AfterValidator(_cpu)] | None = None


def read(value: object, base: Path) -> QemuSettings:
    """A path is made absolute, since QEMU is started from other folders."""
    settings = parse_variable({} if value is None else value, QemuSettings, VARIABLE)
    if settings.binary and "/" in settings.binary:
        return settings.model_copy(update={"binary": str(user_path(settings.binary, base))})
    return settings
