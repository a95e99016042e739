"""The parts of the manual that come from the code. `make docs` runs this to write them.

A page holds a part between the lines `<!--generated:NAME-->` and `<!--end-->`.
"""

import inspect
import json
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, get_args

import support.described  # noqa: F401

# isort: split
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge import rules
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import knowledge, yamlfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import collection_root
from pydantic import BaseModel

PART = re.compile(r"(?ms)^<!--generated:(\S+)-->\n.*?^<!--end-->$")
PAGES = sorted(collection_root().glob("docs/*.md"))


def _item(name: str, description: str | None, default: object = None) -> str:
    assert description, f"{name} has no description"
    text = f"- `{name}`: {' '.join(description.split())}"
    if default is None:
        return text
    return f"{text} Default: `{default if isinstance(default, str) else json.dumps(default)}`."


def _variables(entry_point: str, *roles: str) -> Iterator[str]:
    options: dict[str, dict[str, Any]] = {}
    for role in roles:
        specs = yamlfile.trusted(collection_root() / "roles" / role / "meta/argument_specs.yml")["argument_specs"]
        options |= specs[entry_point]["options"]
    for name, option in options.items():
        text = option["description"] if isinstance(option["description"], str) else " ".join(option["description"])
        yield _item(name, re.sub(r"\b[CV]\(([^)]+)\)", r"`\1`", text), option.get("default"))


def _rules(family: str) -> Iterator[str]:
    for rule in sorted(it for it in rules.RULES if it.startswith(f"{family}.")):
        text = inspect.getdoc(import_module(f"{rules.__name__}.{rule.replace('.', '_')}")) or ""
        assert "\nSeverity: " in text, f"the docstring of {rule} gives no severity"
        yield f"- **`{rule}`**: {' '.join(text.split())}"


def _model_in(annotation: object) -> type[BaseModel] | None:
    return next((it for it in get_args(annotation) if isinstance(it, type) and issubclass(it, BaseModel)), None)


def _keys(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        if name in knowledge.Entry.model_fields:
            continue
        default = None if field.is_required() or isinstance(field.default, tuple) else field.default
        yield _item(name, field.description, default) + (" Required." if field.is_required() else "")
        if inner := _model_in(field.annotation):
            yield from (f"  {line}" for line in _keys(inner))


def _sections() -> Iterator[str]:
    for name, field in knowledge.Product.model_fields.items():
        if (model := _model_in(field.annotation)) and issubclass(model, knowledge.Entry):
            yield f"\n## `{name}`\n\n{' '.join((model.__doc__ or '').split())}\n"
            yield from _kinds() if model is knowledge.Names else _keys(model)


def _kinds() -> Iterator[str]:
    """From the comments in `Kind`. One on a line of its own heads a group."""
    source = inspect.getsource(knowledge).partition("\nKind = Literal[\n")[2].partition("\n]")[0]
    lines = re.findall(r'(?m)^ +(?:"(\w+)",  )?# (.+)', source)
    assert tuple(kind for kind, _ in lines if kind) == get_args(knowledge.Kind), "each kind needs a comment"
    for kind, comment in lines:
        yield _item(kind, comment) if kind else f"\n{comment}\n"


def parts() -> dict[str, str]:
    products = sorted(it.name for it in knowledge.Knowledge.built_in().products)
    lines = {
        "variables.trial": _variables("begin", "_trial"),
        "variables.hosts": _variables("main", "baseline", "verify"),
        "knowledge.sections": _sections(),
        "knowledge.products": iter([f"{', '.join(products)}."]),
        **{f"rules.{family}": _rules(family) for family in {it.partition(".")[0] for it in rules.RULES}},
    }
    return {name: re.sub(r"\n{3,}", "\n\n", "\n".join(it).strip()) for name, it in lines.items()}


def filled(page: Path, texts: dict[str, str]) -> str:
    return PART.sub(lambda it: f"<!--generated:{it[1]}-->\n\n{texts[it[1]]}\n\n<!--end-->", page.read_text())


if __name__ == "__main__":
    generated = parts()
    for path in PAGES:
        path.write_text(filled(path, generated))
