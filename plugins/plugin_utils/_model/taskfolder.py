"""The files beside `task.yml`: finding them, checking them without running them, and their digest."""

from __future__ import annotations

import ast
import codecs
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

import yaml

from . import yamlfile
from .errors import InputError

YAML_SUFFIXES = (".yml", ".yaml")
MAX_FILES = 10_000

_APART = ("solutions", "runs", "steer", "concurrent")
_PLAY_KEYS = ("hosts", "import_playbook", "ansible.builtin.import_playbook")


def find(folder: Path, name: str) -> Path | None:
    """The file called `name`, in any letter case and with either YAML suffix."""

    def spelling(text: str) -> str:
        return text.lower().replace(".yaml", ".yml")

    if not os.path.isdir(folder):
        return None
    try:
        found = sorted(entry for entry in os.listdir(folder) if spelling(entry) == spelling(name))
    except OSError as error:
        raise InputError(f"Cannot read {folder}: {error.strerror}.") from error
    if len(found) > 1:
        raise InputError(f"{folder} has both {found[0]} and {found[1]}; keep one.")
    return folder / found[0] if found else None


def is_playbook(path: Path) -> bool:
    """Tell a playbook from a list of tasks or steps."""
    root = yamlfile.compose(path)
    if root is None:
        return False
    if not isinstance(root, yaml.SequenceNode):
        raise InputError(f"{path} must be a list: start each item with '- '.")
    keys = (key.value for item in root.value if isinstance(item, yaml.MappingNode) for key, _ in item.value)
    return any(key in _PLAY_KEYS for key in keys)


def require_tests(path: Path) -> None:
    """Refuse a `checks.py` that cannot run, defines no test, or hides one test behind another of the same name."""
    source = yamlfile.read_bounded(path)
    try:
        module = ast.parse(source, path)
        compile(module, path, "exec", dont_inherit=True)  # finds what the parser lets through, such as a stray `return`
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno or 1}: not valid Python: {error.msg}.") from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"{path} is not valid Python: {error}.") from error
    if not any(_may_define_test(node) for node in ast.walk(module)):
        raise InputError(f"{path} has no test. Each requirement is a function like `def test_name(nodes):`.")
    seen = set()
    for node in module.body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            if node.name in seen:
                raise InputError(f"{path}, line {node.lineno}: {node.name} is defined twice, so one would never run.")
            seen.add(node.name)


def uses_fixture(path: Path, name: str) -> bool:
    tests = (node for node in ast.walk(ast.parse(yamlfile.read_bounded(path))) if isinstance(node, ast.FunctionDef))
    return any(argument.arg == name for test in tests if test.name.startswith("test") for argument in test.args.args)


def uses_mark(path: Path, name: str) -> bool:
    nodes = ast.walk(ast.parse(yamlfile.read_bounded(path)))
    return any(isinstance(node, ast.Attribute) and ast.unparse(node).endswith(f"mark.{name}") for node in nodes)


def digest(task_file: Path, meaning: str) -> str:
    """Fingerprint what sets the task, however its text was saved. Solutions, runs and side tasks are no part."""
    folder = task_file.parent
    total = hashlib.sha256(meaning.encode())
    for count, path in enumerate(_files(folder)):
        if count >= MAX_FILES:
            raise InputError(f"{folder} holds more than {MAX_FILES} files; give the task a folder of its own.")
        if path != task_file:
            total.update(os.fsencode(path.relative_to(folder)) + b"\0" + _file_digest(path))
    return total.hexdigest()


def _may_define_test(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return any((alias.asname or alias.name).startswith(("test_", "Test", "*")) for alias in node.names)
    return isinstance(node, ast.FunctionDef) and node.name.startswith("test")


def _files(folder: Path) -> Iterator[Path]:
    def is_part(path: Path) -> bool:
        if path.name.startswith(".") or path.name == "__pycache__" or (path.parent == folder and path.name in _APART):
            return False
        return not any(os.path.exists(path / marker) for marker in ("trial.json", "pyvenv.cfg"))

    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if is_part(Path(parent, name)))
        yield from (path for name in sorted(files) if is_part(path := Path(parent, name)) and os.path.isfile(path))


def _file_digest(path: Path) -> bytes:
    try:
        with open(path, "rb") as stream:
            if path.suffix.lower() not in (".py", *YAML_SUFFIXES):
                return hashlib.file_digest(stream, "sha256").digest()
            return hashlib.sha256(stream.read().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")).digest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
