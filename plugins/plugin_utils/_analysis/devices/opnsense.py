"""OPNsense's config.xml."""

from __future__ import annotations

from collections import defaultdict
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException, ElementTree

from ..._model.device import Node
from .text import MAX_DEPTH, TOO_DEEP, ConfigError

_ALWAYS_LISTS = ("rule", "user", "group", "cert", "ca", "crl", "item", "route", "vip", "vlan", "alias", "staticmap")
_ORDERED = ("rule", "onetoone", "npt")
_UNORDERED_VALUES = ("priv", "member", "groupname")
_BOOKKEEPING = ("uuid", "version", "persisted_at", "description")


def parse_opnsense(text: str) -> Node:
    # An XML declaration has to come first, and a pasted text often does not start with it.
    body = text.lstrip()
    try:
        root = ElementTree.fromstring(body, forbid_dtd=True)
    except ElementTree.ParseError as error:
        line = error.position[0] + text.count("\n", 0, len(text) - len(body))
        raise ConfigError(line, f"it is not XML: {ErrorString(error.code)}") from None
    except DefusedXmlException:
        raise ConfigError.at(text, text.find("<!DOCTYPE"), "document types and entities are refused") from None
    except UnicodeError as error:
        raise ConfigError.at(text, getattr(error, "start", 0), "it is not valid UTF-8") from None
    if root.tag != "opnsense":
        raise ConfigError.at(text, max(0, text.find(f"<{root.tag}")), "the outermost element is not <opnsense>")
    return _node(root, 0, in_model=False)


def _is_model(element: Element) -> bool:
    return element.tag == "OPNsense" or "version" in element.attrib


def _node(element: Element, depth: int, *, in_model: bool) -> Node:
    """An older section's flag is true by being there. In a model's, an empty element is the same as none."""
    if depth > MAX_DEPTH:
        raise ConfigError(1, TOO_DEEP)
    in_model = in_model or _is_model(element)
    node = Node(values=[text] if (text := (element.text or "").strip()) else [])
    for name, value in element.attrib.items():
        if name not in _BOOKKEEPING:
            node.child(f"@{name}").values = [value]
    by_tag = defaultdict(list)
    for child in element:
        built = _node(child, depth + 1, in_model=in_model)
        if built.values or built.children or not (in_model or _is_model(child) or child.tag in _ALWAYS_LISTS):
            by_tag[child.tag].append((child.get("uuid"), built))
    for tag, members in by_tag.items():
        if not any(uuid or member.children for uuid, member in members):
            values = [value for _, member in members for value in member.values]
            node.child(tag).values = sorted(values) if tag in _UNORDERED_VALUES else values
            continue
        for number, (uuid, member) in enumerate(members):
            name = f"{tag}[{uuid if uuid and f'{tag}[{uuid}]' not in node.children else number}]"
            member.kind = tag
            # A model's rules carry their place as a value.
            member.sequence = tag if tag in _ORDERED and "sequence" not in member.children else ""
            node.children[name if uuid or len(members) > 1 or tag in _ALWAYS_LISTS else tag] = member
    return node
