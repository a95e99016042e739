"""The file that defines an image."""

from __future__ import annotations

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ..._model.topology import Memory, one_or_many
from ..._model.userfile import MistakeError, Text, UserModel, unknown
from ..egress.urls import Url
from ..platforms import PlatformName
from .checksum import Checksum

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
PLACEHOLDERS = ("key", "key_type", "key_data", "key_base64")


def _regex(text: str) -> str:
    try:
        if re.search(text, ""):
            raise ValueError("matches even an empty screen; put \\ before $ ? * and |")
    except re.error as error:
        raise ValueError(f"is not a regular expression: {error}") from None
    return text


def _line(text: str) -> str:
    for name in PLACEHOLDER.findall(text):
        if name not in PLACEHOLDERS:
            raise ValueError(unknown("placeholder", name, PLACEHOLDERS))
    return text


def _url(text: str) -> str:
    Url.parse(text)
    return text.strip()


def _mirror(text: str) -> str:
    url = Url.parse(text)
    if url.login or url.query:
        raise ValueError("must hold no login and no query")
    return str(url).rstrip("/")


def _checksum(text: str) -> str:
    return str(Checksum.parse(text))


Package = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9+.-]+$")]
Pattern = Annotated[str, AfterValidator(_regex)]
Line = Annotated[str, AfterValidator(_line)]


class Exchange(UserModel):
    """One step of a dialogue with the serial console."""

    expect: Pattern
    """A regular expression to wait for."""
    send: Annotated[tuple[Line, ...], BeforeValidator(one_or_many, json_schema_input_type=str | list[str])] = ()
    """A line to type then, or several, each after `expect` has come again. An empty one is Enter."""
    meanwhile: dict[Pattern, Line] = Field(default_factory=dict)
    """Questions that may come before `expect`, in any order, with their answers."""
    timeout: Annotated[float, Field(gt=0)] | None = None
    """Seconds. Default: the image's `boot_timeout`."""


class ImageFile(UserModel):
    """An image's definition. It is built from a Debian `suite`, imported from a `url` or `file`, or a `container`."""

    description: str = ""
    base: str | None = None
    """The definition that this one adds to: a name, or a path from this file's folder. Other keys default to its."""
    disk: Annotated[int, Field(ge=2, le=1024)] | None = None
    """The size of the root disk in GiB. Default: 8, or the size of an imported disk, which is never shrunk."""
    script: str = ""
    """Shell commands that run as root inside the image, after those of `base`."""

    suite: Annotated[str, Field(pattern=r"^[A-Za-z]+$")] | None = None
    """Built: the Debian release's code name."""
    security: bool | None = None
    """Built: whether to use the release's security archive. Default: true."""
    packages: tuple[Package, ...] = ()
    """Built: installed besides those of `base`, without the packages that they only recommend."""
    kernel: Package | None = None
    """Built: the kernel's package. Default: `linux-image-cloud-amd64`."""

    container: Text | None = None
    """For `podman`: an OCI image that root's podman has, or the path of an archive from this file's folder."""

    url: Annotated[str, AfterValidator(_url)] | None = None
    """Imported: a raw or qcow2 disk, or an installer's ISO, which may be packed with gzip, bzip2 or xz."""
    file: Text | None = None
    """Imported: the same, as a path from this file's folder."""
    checksum: Annotated[str, AfterValidator(_checksum)] | None = None
    """Imported: `sha256:` or `sha512:`, and the digest or the URL of a list of digests. Required with `url`."""
    platform: PlatformName | None = None
    """Imported. Default: `linux`."""
    firmware: Literal["bios", "uefi"] | None = None
    """Imported. Default: `bios`."""
    cpu_level: Annotated[int, Field(ge=2, le=3)] | None = None
    """Imported: the x86-64 level to emulate. Default: 2."""
    memory: Memory | None = None
    """Imported: the least that a node gets, in MiB. Default: 512."""
    cpus: Annotated[int, Field(ge=1, le=32)] | None = None
    """Imported: the least that a node gets. Default: 1."""
    console: tuple[Exchange, ...] | None = None
    """Imported: the dialogue that lets the key in, and turns passwords off. Without one, cloud-init does so."""
    user: Annotated[str, Field(pattern=r"^[A-Za-z_][\w.-]*$")] | None = None
    """Imported: the SSH login. Default: `root` with `console`, and else `aftermath`."""
    become: Literal["sudo", "doas"] | None = None
    """Imported: how another user becomes root, without a password. Default: `sudo`."""
    env: Annotated[tuple[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], ...], BeforeValidator(one_or_many)] = ()
    """Imported: names of the controller's environment variables that `script` gets. Their values are not stored."""
    mirrors: Annotated[tuple[Annotated[str, AfterValidator(_mirror)], ...], BeforeValidator(one_or_many)] = ()
    """Imported, or a container: the package mirrors that its nodes may read. Default: those of `aftermath_mirrors`."""
    boot_timeout: Annotated[int, Field(gt=0)] | None = None
    """Imported: seconds that a boot, or `script`, may take. Default: 600."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.url and self.file:
            raise MistakeError("give 'url' or 'file', not both", "file")
        return self
