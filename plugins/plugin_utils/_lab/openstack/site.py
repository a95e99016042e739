"""Which cloud a lab is in, and how to load the credentials for it."""

from __future__ import annotations

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Self

import yaml

from ..._model.errors import InputError
from ..._model.stored import Record
from .settings import Settings, Timeouts

if TYPE_CHECKING:
    from openstack.config.cloud_region import CloudRegion


def require_sdk() -> None:
    if not importlib.util.find_spec("openstack"):
        raise InputError("The openstack provider needs openstacksdk: pip install 'ansible-aftermath[openstack]'.")


class Site(Record):
    """It goes on the lab's record, so it says where the credentials are and holds none."""

    lab_id: str
    cloud: str | None
    """None: the `OS_*` variables."""
    clouds_file: str | None
    secure_file: str | None
    region: str | None
    timeouts: Timeouts
    project_id: str = ""
    user_id: str = ""
    """Key pairs belong to a user, not to a project."""

    @classmethod
    def of(cls, settings: Settings, lab_id: str) -> Self:
        return cls.model_validate({**dict(settings), "lab_id": lab_id})

    @property
    def label(self) -> str:
        return f"the cloud {self.cloud!r} in {self.clouds_file}" if self.cloud else "the cloud of the OS_* variables"

    def load(self) -> CloudRegion:
        require_sdk()
        from openstack.config import OpenStackConfig

        clouds, secure = ([_readable(path)] if path else [] for path in (self.clouds_file, self.secure_file))
        try:
            config = OpenStackConfig(
                config_files=clouds, secure_files=secure, load_yaml_config=bool(self.cloud), load_envvars=not self.cloud
            )
            region = {"region_name": self.region} if self.region else {}
            name = self.cloud or config.envvar_key
            return config.get_one(name, validate=True, argparse=None, api_timeout=self.timeouts.request, **region)
        except Exception as error:
            # Only the SDK's own complaints are known to quote no value.
            known = type(error).__module__.startswith(("openstack.", "keystoneauth1."))
            reason = str(error).rstrip(".") if known else "its settings are malformed"
            raise InputError(f"Cannot use {self.label}: {reason}.") from None


def _readable(path: str) -> str:
    """The SDK would pass over a broken file, and log the line that it stumbled on, which may be the password's."""
    try:
        content = Path(path).read_bytes()
        yaml.safe_load(content.expandtabs() if path.endswith(".json") else content)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{path}{f', line {mark.line + 1},' if mark else ''} is not valid YAML.") from None
    return path
