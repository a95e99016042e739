"""The value of `aftermath_egress`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, ModelWrapValidatorHandler, SecretStr, model_validator

from ..._model.userfile import UserModel
from .routes import Routes, parse_proxy
from .rules import Allowed, Mode
from .variables import parse_variable


def _split(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _check_allowed(entry: str) -> str:
    Allowed.parse(entry)
    return entry


def _check_proxy(value: SecretStr) -> SecretStr:
    parse_proxy(value.get_secret_value())
    return value


class EgressSettings(UserModel):
    """What nodes may reach, and how the controller gets there."""

    mode: Mode = "mirrors"
    """`mirrors`; `allow` for the mirrors and the list, the default when there is a list; `open`; or `none`."""
    allow: Annotated[tuple[Annotated[str, AfterValidator(_check_allowed)], ...], BeforeValidator(_split)] = ()
    """Hosts, `*.domain`, either with `:port`, address ranges, and `http://` URL prefixes."""
    upstream: Annotated[SecretStr, AfterValidator(_check_proxy)] | None = None
    """The company proxy's URL, or `direct`. By default apt's proxy, or else the environment's."""
    no_proxy: Annotated[tuple[str, ...] | None, BeforeValidator(_split)] = None
    """Hosts, domains and address ranges that are reached without that proxy. By default the environment's."""
    ca: Path | None = None
    """A file or folder of CA certificates to trust besides the system's. By default apt's `CAInfo`."""

    @model_validator(mode="wrap")
    @classmethod
    def _list_implies_mode(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        settings = handler(data)
        implied = settings.allow and "mode" not in settings.model_fields_set
        return settings.model_copy(update={"mode": "allow"}) if implied else settings

    @model_validator(mode="after")
    def _list_fits_mode(self) -> Self:
        if self.mode == "allow" and not self.allow:
            raise ValueError("mode 'allow' needs a list under 'allow'")
        return self

    def for_build(self) -> Self:
        """An image build needs its mirrors and nothing else, whatever nodes may reach."""
        return self.model_copy(update={"mode": "mirrors"})

    def routes(self) -> Routes:
        """Fill in what is not set from this process's environment and apt."""
        return Routes.discover(self._upstream, self.no_proxy, self.ca)

    @property
    def _upstream(self) -> str | None:
        return None if self.upstream is None else self.upstream.get_secret_value()

    def reveal(self) -> dict[str, Any]:
        """JSON for `model_validate` in another process. It holds logins: send it by pipe, and never store it."""
        return self.model_dump(mode="json") | {"upstream": self._upstream}


def load_egress(value: object = None, base: Path | None = None) -> EgressSettings:
    """Read and check `aftermath_egress`. A relative `ca` is taken from `base`."""
    settings = parse_variable(value or {}, EgressSettings, "aftermath_egress")
    if settings.ca:
        settings = settings.model_copy(update={"ca": (base or Path.cwd()) / settings.ca.expanduser()})
    settings.routes()
    return settings
