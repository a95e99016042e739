"""Rendering a self-contained page, in which all text from an agent or a node stays text."""

from __future__ import annotations

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from . import wording
from .terminal import printable
from .verdict import OUTCOMES

_TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, *, script: str | None = None, **values: object) -> bytes:
    """The page's policy allows its own style and script, by their hashes, and nothing else."""
    style = _asset("style.css")
    code = _asset(script) if script else None
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_hash(style)}"
    policy += f"; script-src {_hash(code)}" if code else ""
    page = _environment().get_template(template).render(style=style, code=code, policy=Markup(policy), **values)
    return page.encode()


def visible(text: str) -> str:
    """Spell out direction marks, escapes and undecodable bytes, with which a command could pose as another."""
    if text.isprintable():
        return text
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join(line if line.isprintable() else "\t".join(map(printable, line.split("\t"))) for line in lines)


def _asset(name: str) -> Markup:
    return Markup((_TEMPLATES / name).read_text(encoding="utf-8"))


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a trial's page is compiled to be used once
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals["OUTCOMES"] = OUTCOMES
    for name in ("counted", "dollars", "duration", "percent"):
        environment.filters[name] = getattr(wording, name)
    return environment
