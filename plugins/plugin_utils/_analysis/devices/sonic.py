"""SONiC's CONFIG_DB, as config_db.json or as a dump of Redis, and the text of its FRR."""

from __future__ import annotations

import json
import re
from typing import Any

from ..._model.device import Node
from .text import MAX_DEPTH, TOO_DEEP, ConfigError

FRR = "FRR"
"""The name under which FRR's lines stand beside the tables."""
_NOT_FRR_SETTINGS = re.compile(r"[!#]|(?:end|exit(?:-[\w-]+)?)$|frr version |Building configuration|Current config")


def parse_sonic(text: str) -> Node:
    try:
        tables = json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise ConfigError.at(text, error.pos, f"it is not JSON: {error.msg.removesuffix(' at').lower()}") from None
    except RecursionError:
        raise ConfigError(1, TOO_DEEP) from None
    if not isinstance(tables, dict):
        raise ConfigError(1, "expected a JSON object of tables")
    root = Node()
    for name, content in tables.items():
        if name == "bgpraw" and isinstance(content, str):
            root.children[FRR] = parse_frr(content)
        elif not isinstance(content, dict):
            raise ConfigError.at(text, max(0, text.find(json.dumps(name))), "a table is not a JSON object")
        elif "|" in name or content.get("type") == "hash":
            fields = content.get("value", {}) if content.get("type") == "hash" else content
            _fill(root.child(*name.split("|", 1)), fields, 2)
        elif content:  # Redis cannot hold an empty table
            _fill(root.child(name), content, 1)
    return root


def _fill(node: Node, content: Any, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ConfigError(1, TOO_DEEP)
    if isinstance(content, dict):
        for name, value in content.items():
            if name.endswith("@") and isinstance(value, str):
                _fill(node.child(name[:-1]), value.split(","), depth + 1)
            elif name != "NULL":
                _fill(node.child(name), value, depth + 1)
    else:
        members = content if isinstance(content, list) else [content]
        node.values = sorted(
            it if isinstance(it, str) else json.dumps(it, sort_keys=True) for it in members if it != ""
        )


def parse_frr(text: str) -> Node:
    """Each line is a node, below the last one that is indented less."""
    above = [(-1, Node())]
    for line in text.splitlines():
        words, indent = " ".join(line.split()), len(line) - len(line.lstrip())
        if words and not _NOT_FRR_SETTINGS.match(words):
            while above[-1][0] >= indent or len(above) > MAX_DEPTH:
                above.pop()
            above.append((indent, above[-1][1].child(words)))
    return above[0][1]


def merge(base: Node, over: Node) -> Node:
    """As the boot lays config_db.json over init_cfg.json."""
    for name, node in over.children.items():
        is_branch = name in base.children and not node.values and not base.children[name].values
        base.children[name] = merge(base.children[name], node) if is_branch else node
    return base
