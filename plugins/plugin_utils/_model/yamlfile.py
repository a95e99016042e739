"""YAML as plain data, for `userfile`.

Every scalar but null stays text, and the model decides what it means. So the command `true`, a node called `no` and
the version `1.10` arrive as they were written. Ansible's loader would give them types, so only its vault is used.
"""

from __future__ import annotations

import codecs
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from . import vault
from .errors import InputError

MAX_BYTES = 1024 * 1024
MAX_VALUES = 100_000
MAX_DEPTH = 50

_TAG = "tag:yaml.org,2002:"
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_bounded(path: Path) -> bytes:
    try:
        with open(path, "rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 1024 // 1024} MiB.")
    return content


def read(path: Path) -> bytes:
    """Decrypted, if the file is vaulted as a whole."""
    content = read_bounded(path)
    bare = content.removeprefix(codecs.BOM_UTF8).strip()
    return vault.decrypt(bare, str(path)) if bare.startswith(vault.HEADER) else content


def compose(path: Path) -> yaml.Node | None:
    """Parse the file without giving its values a meaning. None: it is empty."""
    content = read(path)
    try:
        _check_events(yaml.parse(content, _Loader), path)
        documents = [node for node in yaml.compose_all(content, _Loader) if node.tag != _TAG + "null"]
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_message(error, path, content)) from error
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not text; save it as UTF-8 ({str(error).splitlines()[0]}).") from error
    if len(documents) > 1:
        raise InputError(f"{path}, line {_line(documents[1])}: a second YAML document starts here; only one is read.")
    return documents[0] if documents else None


def plain(root: yaml.Node | None, path: Path) -> Any:
    """Turn a parsed file into dicts, lists, text and None."""
    return None if root is None else _Builder(path).build(root, 0)


def line_of(root: yaml.Node | None, location: Iterable[str | int]) -> int | None:
    """The line of the deepest part of `location` that the file has."""
    node, line = root, None
    for part in location:
        if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
            node = node.value[part]
            line = _line(node)
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if folded(key.value) == folded(part):
                    node, line = value, _line(key)
                    break
    return line


def folded(word: object) -> str:
    """The form in which two spellings of one key or word are equal."""
    return str(word).strip(" \t\r\n").lower().replace("-", "_").replace(" ", "_")


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _check_events(events: Iterable[yaml.Event], path: Path) -> None:
    """Catch what the composer cannot: it recurses, which in C ends the process, and it drops a lone `!`."""
    depth = 0
    for event in events:
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise InputError(f"{path} is nested more than {MAX_DEPTH} levels deep.")
        if getattr(event, "tag", None) == "!" and event.start_mark:
            raise InputError(f"{path}, line {event.start_mark.line + 1}: put text that starts with ! in quotes.")


def _syntax_message(error: yaml.MarkedYAMLError, path: Path, content: bytes) -> str:
    mark = error.problem_mark or error.context_mark
    message = f"{path}, line {mark.line + 1 if mark else 1}: not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    if "\N{NO-BREAK SPACE}".encode() in content:
        return f"{message}. The file has no-break spaces, which YAML does not count as spaces."
    if b"```" in content[:10]:
        return f"{message}. Remove the lines with ``` around the text."
    if "mapping values" in message:
        return f"{message}. Put text that contains ': ' in quotes."
    if "cannot start any token" in message:
        return f"{message}. Indent with spaces, not tabs; text cannot start with ` or @ unless it is quoted."
    if "alias" in message:
        return f"{message}. Put text that starts with * in quotes."
    return f"{message}."


class _Builder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.values = 0
        self.characters = 0

    def build(self, node: yaml.Node, depth: int) -> Any:
        self.values += 1
        self.characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self.values > MAX_VALUES or self.characters > 4 * MAX_BYTES or depth > MAX_DEPTH:
            raise InputError(
                f"{self.path} is too large with its aliases expanded: the limits are {MAX_VALUES} values, "
                f"{4 * MAX_BYTES // 1024 // 1024} MiB and {MAX_DEPTH} levels."
            )
        if node.tag == "!vault" and isinstance(node, yaml.ScalarNode):
            return vault.reveal(node.value, f"{self.path}, line {_line(node)}: this value")
        if not node.tag.startswith(_TAG) and node.tag != "!unsafe":
            raise self._error(node, f"{node.tag} is a YAML tag here; put text that starts with ! in quotes")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, depth + 1) for item in node.value]
        return None if node.tag == _TAG + "null" else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, "a key must be a plain word; put text that starts with { in quotes")
            built = self.build(value, depth)
            if key.tag == _TAG + "merge":
                for source in built if isinstance(built, list) else [built]:
                    if not isinstance(source, dict):
                        raise self._error(key, "only a mapping can be merged with <<")
                    inherited = source | inherited
            elif key.value in own:
                raise self._error(key, f"the key {key.value!r} is given twice")
            else:
                own[key.value] = built
        return inherited | own

    def _error(self, node: yaml.Node, problem: str) -> InputError:
        return InputError(f"{self.path}, line {_line(node)}: {problem}.")


def is_empty(path: Path) -> bool:
    root = compose(path)
    return root is None or root.value == ""


def trusted(path: Path) -> Any:
    """A file of the collection's own, with YAML's types."""
    return yaml.load(path.read_bytes(), _Loader)
