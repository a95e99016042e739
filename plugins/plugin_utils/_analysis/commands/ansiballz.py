"""The name and arguments in the Python program that Ansible sends to run a module. They are parsed, never evaluated."""

from __future__ import annotations

import ast
import json
import re
from typing import Any

_STRING = r"""(b?(?:'(?>(?:[^'\\\n]++|\\.)*)'|"(?>(?:[^"\\\n]++|\\.)*)"))"""
# The arguments and the module's Python name: from ansible-core 2.19 on, and before.
_FORMS = [
    (re.compile(rf"\nparams={_STRING},\n"), re.compile(r"\nmodule_fqn='([\w.]+)',\n")),
    (re.compile(rf"ANSIBALLZ_PARAMS = {_STRING}\n"), re.compile(r"mod_name='([\w.]+)'")),
]
_COLLECTION = re.compile(r"ansible_collections\.(\w+\.\w+)\.plugins\.modules\.(?:\w+\.)*(\w+)")


def decode(program: str) -> tuple[str, dict[str, Any], bool] | None:
    """The module's name, its arguments, and whether it runs in check mode. A built-in module has its short name."""
    if "_ansiballz_main" not in program:
        return None
    for parameters, name in _FORMS:
        if (given := parameters.search(program)) and (named := name.search(program)):
            try:
                arguments = _plain(json.loads(ast.literal_eval(given[1]))["ANSIBLE_MODULE_ARGS"])
                public = {key: value for key, value in arguments.items() if not key.startswith("_ansible_")}
            except (ValueError, SyntaxError, KeyError, TypeError, AttributeError):
                return None
            collection = _COLLECTION.fullmatch(named[1])
            module = f"{collection[1]}.{collection[2]}" if collection else named[1].rpartition(".")[2]
            return module, public, arguments.get("_ansible_check_mode") is True
    return None


def _plain(value: Any) -> Any:
    """Without the wrappers that mark a value as unsafe or tagged."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if not isinstance(value, dict):
        return value
    if "__ansible_unsafe" in value or ("__ansible_type" in value and "value" in value):
        return _plain(value.get("__ansible_unsafe", value.get("value")))
    return {_plain(key): _plain(item) for key, item in value.items()}


def is_discovery(program: str) -> bool:
    """The script with which ansible-core 2.18 and older ask for the distribution."""
    marks = ("def get_platform_info():", "platform_dist_result", "osrelease_content")
    imports = set(re.findall(r"(?m)^[ \t]*+import (.+)", program[:3000]))
    return (
        len(program) < 3000 and all(mark in program for mark in marks) and imports <= {"json", "platform", "io", "os"}
    )
