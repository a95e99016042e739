"""The package mirrors: `aftermath_mirrors`, or else what the controller itself uses."""

from __future__ import annotations

import re
import shutil
from dataclasses import replace
from pathlib import Path

from pydantic import ConfigDict, RootModel, SecretStr, field_validator

from ..._model.errors import InputError
from ..._model.userfile import UserModel
from . import apt
from .urls import DEFAULT_PORTS, Url
from .variables import parse_variable


class Mirror(RootModel[SecretStr]):
    """A mirror's real URL, which may be https and may hold a login."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @field_validator("root")
    @classmethod
    def _check(cls, value: SecretStr) -> SecretStr:
        if Url.parse(value.get_secret_value()).query:
            raise ValueError("must have no query")
        return value

    @property
    def real(self) -> Url:
        return Url.parse(self.root.get_secret_value())

    @property
    def url(self) -> str:
        """What images and nodes use: plain http to our proxy, which adds TLS and the login. Safe to store."""
        real = self.real
        port = 80 if real.port == DEFAULT_PORTS[real.scheme] else real.port
        return str(replace(real, scheme="http", port=port)).rstrip("/")


class Mirrors(UserModel):
    """The value of `aftermath_mirrors`."""

    debian: Mirror | None = None
    """Debian's archive: the folder that holds `dists` and `pool`. Only a controller that knows of none lacks it."""
    debian_security: Mirror | None = None
    """Debian's security archive. Without it, images have no such source."""

    @property
    def all(self) -> list[Mirror]:
        return [mirror for mirror in (self.debian, self.debian_security) if mirror]

    @property
    def urls(self) -> list[str]:
        return [mirror.url for mirror in self.all]

    def reveal(self) -> dict[str, str]:
        """JSON for `model_validate` in another process. It holds logins: send it by pipe, and never store it."""
        return {name: mirror.root.get_secret_value() for name, mirror in self if mirror}


def load_mirrors(value: object = None) -> Mirrors:
    """Read `aftermath_mirrors`: a mapping, one URL for `debian`, or nothing for the controller's own."""
    if isinstance(value, str) and value.strip() and not value.lstrip().startswith("{"):
        value = {"debian": value}
    mirrors = parse_variable(value or _from_apt() or _from_mmdebstrap(), Mirrors, "aftermath_mirrors")
    if value and not mirrors.debian:
        raise InputError("aftermath_mirrors: the key 'debian' is required.")
    return mirrors


def _from_apt() -> dict[str, str] | None:
    found: dict[str, str] = {}
    for url, suite in apt.debian_sources():
        if suite.endswith(("-security", "/updates")):
            found.setdefault("debian_security", url)
        elif "-" not in suite:
            found.setdefault("debian", url)
    return found if "debian" in found else None


def _from_mmdebstrap() -> dict[str, str]:
    """mmdebstrap has no option that prints its defaults, but it is a script."""
    program = shutil.which("mmdebstrap")
    script = Path(program).read_text(errors="replace") if program else ""
    found = {
        name: match[1]
        for name, variable in (("debian", "mirror"), ("debian_security", "secmirror"))
        if (match := re.search(rf"my \${variable}\s*=\s*['\"](https?://[^'\"]+)", script))
    }
    return found if "debian" in found else {}
