"""The one file that a failed `aftermath image check` leaves: enough to mend the definition without the image."""

from __future__ import annotations

import platform
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import yaml

from .._lab.images import ImageFile
from .._lab.images.definition import AnyDefinition, secrets_of
from .._lab.transcript import Transcript, section
from .._model import userfile
from .._model.files import write_atomically
from .._model.paths import cache_folder
from .._model.result import Result
from .version import collection_version

_MOST_FINDINGS = 200


class Bundle:
    def __init__(self, definition: AnyDefinition) -> None:
        self.transcript = Transcript(secrets_of(definition))
        self.console = ""
        self.versions = {
            "aftermath": collection_version(),
            "ansible-core": version("ansible-core"),
            "Python": platform.python_version(),
            "controller": platform.platform(),
        }
        self._definition = definition
        self._sections: list[tuple[str, str]] = []

    def add(self, title: str, text: str) -> None:
        self._sections.append((title, text))

    def add_file(self, path: Path) -> None:
        if path.is_file():
            self.add(f"The image's {path.name}", path.read_text(errors="replace"))

    def add_error(self, error: Exception) -> None:
        """An error's notes hold the transcript of the boot that failed."""
        self.add("Error", "\n\n".join([str(error), *getattr(error, "__notes__", ())]))

    def add_result(self, run: str, result: Result) -> None:
        lines = [f"gap {gap.subject}: {gap.reason}" for gap in result.gaps]
        for it in result.findings[:_MOST_FINDINGS]:
            lines.append(f"{it.severity} {it.rule} {it.subject}: {it.message}")
            lines += (f"    {name}: {value}" for name, value in it.evidence.items())
        self.add(f"Gaps and findings of the run {run}", "\n".join([*lines, *result.notes]))

    def write(self, folder: Path | None, checks: Sequence[Sequence[str]]) -> Path:
        mask = self.transcript.mask
        # The definition comes first, since a secret that shows itself there is then known in all the rest.
        parts = [section(f"Definition {path.name}", self._shown(path)) for path in self._definition.files]
        rest = self.transcript.text(self.console)
        parts.insert(0, section("Checks", mask("\n".join(": ".join(filter(None, row)) for row in checks))))
        parts.insert(1, section("Versions", "\n".join(f"{name}: {it}" for name, it in self.versions.items())))
        parts += (section(title, mask(text)) for title, text in self._sections)
        label = re.sub(r"[^A-Za-z0-9_-]", "_", self._definition.name)[:40]
        name = f"{label}-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.txt"
        path = folder / "bundle.txt" if folder else cache_folder() / "image-checks" / name
        write_atomically(path, "\n".join([*parts, rest]).encode(errors="replace"))
        return path

    def _shown(self, path: Path) -> str:
        """Value by value, since YAML's quoting would disguise a secret. Comments are left out."""
        values = self._masked(userfile.load(path, ImageFile).model_dump(mode="json", exclude_defaults=True))
        return yaml.safe_dump(values, sort_keys=False, width=120)

    def _masked(self, value: object) -> object:
        if isinstance(value, dict):
            return {key: self._masked(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._masked, value))
        return self.transcript.mask(value) if isinstance(value, str) else value
