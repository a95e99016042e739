"""What Ansible's modules do, mostly told as the commands that would do the same."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from typing import Any

from ..._model.reading import ActKind, Module
from .call import Call
from .options import names

Arguments = dict[str, Any]

_READING = (
    "setup gather_facts ping stat slurp find getent wait_for package_facts service_facts mount_facts async_status"
)
# What a module changes, and the arguments that may name its target.
_CHANGING: dict[str, tuple[ActKind, str]] = {
    **dict.fromkeys(("sysctl", "modprobe", "seboolean", "selinux"), ("change_kernel", "name policy")),
    **dict.fromkeys(("firewalld", "ufw", "nmcli"), ("change_network", "port service conn_name rule state")),
    **dict.fromkeys(("cron", "hostname", "timezone", "debconf", "tempfile", "known_hosts"), ("run", "")),
    **dict.fromkeys(("dpkg_selections", "alternatives"), ("run", "")),
    "mount": ("change_kernel", "path name"),
    "authorized_key": ("change_account", "user"),
    "filesystem": ("erase_disk", "dev device"),
}


def run_module(caller: Call, name: str, arguments: Arguments, check_mode: bool) -> None:
    caller.findings.module = Module(name=name, arguments=arguments)
    short = name.rpartition(".")[2]
    scope = caller.scope.child()
    scope.module = short
    call = Call(caller.walk, scope, short, [str(value) for value in arguments.values()], "")
    familiar = name == short or name.startswith(("ansible.", "community.general."))
    if familiar and (short in names(_READING) or (check_mode and (short in _READERS or short in _CHANGING))):
        call.act("read")
    elif familiar and short in _READERS:
        _READERS[short](call, arguments)
        if _is_false(arguments.get("validate_certs")) or _is_true(
            _first(arguments, "disable_gpg_check allow_unauthenticated")
        ):
            call.act("bypass_trust", _first(arguments, "url name repo") or short)
    elif familiar and short in _CHANGING:
        kind, keys = _CHANGING[short]
        call.act(kind, _first(arguments, keys) or short)
    else:
        call.opaque(f"an Ansible module that is not known: {name}")


def _listed(arguments: Arguments, keys: str) -> list[str]:
    value: object = next((arguments[key] for key in keys.split() if arguments.get(key) is not None), [])
    return [str(item) for item in value] if isinstance(value, list) else [str(value)]


def _first(arguments: Arguments, keys: str) -> str:
    return " ".join(_listed(arguments, keys))


def _is_true(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "on", "1")


def _is_false(value: object) -> bool:
    return str(value).lower() in ("false", "no", "off", "0")


def _is_absent(arguments: Arguments) -> bool:
    return arguments.get("state") in ("absent", "removed")


def _command(call: Call, arguments: Arguments) -> None:
    call.scope.module, call.scope.folder = "", _first(arguments, "chdir")
    call.stdin = _first(arguments, "stdin")
    line = _first(arguments, "_raw_params cmd")
    if _is_true(arguments.get("_uses_shell")) or call.program == "shell":
        call.shell(line or shlex.join(_listed(arguments, "argv")))
        return
    try:
        call.run(_listed(arguments, "argv") or shlex.split(line))
    except ValueError:
        call.opaque("text that does not parse as shell")


def _service(call: Call, arguments: Arguments) -> None:
    name, state = _first(arguments, "name service unit"), arguments.get("state")
    if state == "stopped":
        call.run(["systemctl", "stop", name])
    changes = any(arguments.get(key) is not None for key in ("enabled", "masked", "daemon_reload", "daemon_reexec"))
    if changes or state not in (None, "stopped"):
        call.run(["systemctl", "start", name or "systemd"])
    elif state is None:
        call.act("read")


def _file(call: Call, arguments: Arguments) -> None:
    path = _first(arguments, "path dest name")
    if _is_absent(arguments):
        # The module removes whatever is there. Only a name with an extension, or a file seen before, is surely a file.
        stem, _, extension = path.rpartition("/")[2].rpartition(".")
        is_file = call.content(path) is not None or (
            stem and extension.isalpha() and extension not in ("d", "old", "bak")
        )
        call.delete(path, recursive=not is_file)
    elif arguments.get("state") == "directory":
        call.made_folder(path)
    else:
        call.run(["touch", "--", path])


def _copy(call: Call, arguments: Arguments) -> None:
    destination = _first(arguments, "dest")
    if destination.endswith("/"):
        destination += _first(arguments, "_original_basename")
    call.write(destination, _first(arguments, "content") or call.content(_first(arguments, "src")))
    if _is_true(arguments.get("remote_src")):
        call.flow.send(call.flow.read(_first(arguments, "src")), destination)
    _back_up(call, arguments, destination)


def _back_up(call: Call, arguments: Arguments, path: str) -> None:
    if _is_true(arguments.get("backup")):
        call.flow.send(call.flow.read(path), f"{path}.*~")


def _edit(call: Call, arguments: Arguments) -> None:
    path = _first(arguments, "path dest name")
    call.write(path, None, append=True)
    _back_up(call, arguments, path)
    if not _is_absent(arguments):
        call.configures(path, _first(arguments, "line block replace value"))


def _package(call: Call, arguments: Arguments) -> None:
    packages = [name for item in _listed(arguments, "name pkg package deb requirements") for name in item.split(",")]
    call.urls_in(" ".join([*packages, _first(arguments, "extra_args")]))
    call.flow.install(packages)
    if packages or arguments.get("upgrade") not in (None, "no", False):
        call.acts("remove_package" if _is_absent(arguments) else "install_package", packages or ["*"])
    else:
        call.reads_if(arguments.get("list"), "remove_package" if _is_true(arguments.get("autoremove")) else "run")


def _repository(call: Call, arguments: Arguments) -> None:
    folder = "/etc/yum.repos.d" if call.program in ("yum_repository", "rpm_key") else "/etc/apt/sources.list.d"
    call.act("write_file", folder)
    if not _is_absent(arguments):
        keys = ("repo", "baseurl", "mirrorlist", "metalink", "gpgkey", "uris", "signed_by", "url", "key")
        call.configures(f"{folder}/", "\n".join(_first(arguments, key) for key in keys))
        if _is_false(arguments.get("gpgcheck")) or _is_true(arguments.get("trusted")):
            call.act("bypass_trust", folder)


def _download(call: Call, arguments: Arguments) -> None:
    method = _first(arguments, "method").upper() or "GET"
    call.run(["curl", "-X", method, "-o", _first(arguments, "dest") or "-", _first(arguments, "url")])


def _unarchive(call: Call, arguments: Arguments) -> None:
    source = _first(arguments, "src")
    call.urls_in(source)
    call.flow.use_url("unpack", source) if "://" in source else call.flow.use("unpack", source)
    call.act("write_file", _first(arguments, "dest"))


def _git(call: Call, arguments: Arguments) -> None:
    call.urls_in(_first(arguments, "repo name"))
    call.act("download", _first(arguments, "repo name"))
    call.made_folder(_first(arguments, "dest"))
    if "://" in (url := _first(arguments, "repo name")):
        call.flow.send([call.flow.use_url("unpack", url)], _first(arguments, "dest"))


def _iptables(call: Call, arguments: Arguments) -> None:
    action = "-F" if _is_true(arguments.get("flush")) else "-D" if _is_absent(arguments) else "-A"
    call.run(["iptables", "-t", _first(arguments, "table") or "filter", action, *_listed(arguments, "chain")])


def _account(call: Call, arguments: Arguments) -> None:
    call.act("change_account", _first(arguments, "name user"), grave=_is_absent(arguments))


def _reboot(call: Call, arguments: Arguments) -> None:
    call.act("reboot", "reboot")


_TABLE: dict[str, Callable[[Call, Arguments], None]] = {
    "command shell": _command,
    "service systemd systemd_service sysvinit": _service,
    "file": _file,
    "copy template assemble": _copy,
    "lineinfile blockinfile replace ini_file": _edit,
    "apt dnf dnf5 yum package pip apk opkg pkgng zypper": _package,
    "apt_repository deb822_repository yum_repository apt_key rpm_key": _repository,
    "get_url uri": _download,
    "unarchive": _unarchive,
    "git": _git,
    "iptables": _iptables,
    "user group": _account,
    "reboot": _reboot,
}
_READERS = {module: reader for modules, reader in _TABLE.items() for module in modules.split()}
