"""Whatever is written in a system's form is read back as it was."""

import json
from xml.sax.saxutils import escape

from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import ConfigError, compare_texts, parse
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.device import SYSTEMS
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
names = st.text("abcxyz", min_size=1, max_size=3)
values = st.text("ab1 é\n\\#;{}/*<&'\"", min_size=1, max_size=8)


def trees(leaves):
    sections = st.dictionaries(names, leaves, min_size=1, max_size=3)
    return st.dictionaries(names, st.dictionaries(names, sections, min_size=1, max_size=3), min_size=1, max_size=2)


def settings_of(tree):
    return [(a, b, c, value) for a, table in tree.items() for b, entry in table.items() for c, value in entry.items()]


def read_back(system, text):
    return sorted((*path, *node.values) for path, node in parse(system, text).walk() if len(path) == 3)


def single_quoted(value):
    return "'" + value.replace("'", "'\\''") + "'"


@seeded
@given(trees(values.filter(lambda value: '"' not in value and "'" not in value)))
def test_vyos(tree):
    flat = settings_of(tree)
    curly = "".join(f'{a} {b} {{\n /* why */\n {c} "{value}"\n}}\n' for a, b, c, value in flat)
    commands = "".join(f"set {a} {b} {c} '{value}'\n" for a, b, c, value in reversed(flat))
    assert read_back("vyos", curly) == read_back("vyos", commands) == sorted(flat)


@seeded
@given(trees(values))
def test_uci(tree):
    flat = settings_of(tree)
    export = "".join(f"package {a}\nconfig t {b} # why\n\toption {c} {single_quoted(v)}\n" for a, b, c, v in flat)
    show = "".join(f"{a}.{b}=t\n{a}.{b}.{c}={single_quoted(value)}\n" for a, b, c, value in flat)
    assert read_back("openwrt", export) == read_back("openwrt", show) == sorted(flat)


@seeded
@given(trees(values))
def test_sonic(tree):
    redis = {f"{a}|{b}": {"type": "hash", "value": entry} for a, table in tree.items() for b, entry in table.items()}
    assert read_back("sonic", json.dumps(tree)) == read_back("sonic", json.dumps(redis)) == sorted(settings_of(tree))


@seeded
@given(trees(values.map(str.strip).filter(bool)))
def test_opnsense(tree):
    def xml(it):
        return escape(it) if isinstance(it, str) else "".join(f"\n<t{k}>{xml(v)}</t{k}>" for k, v in it.items())

    expected = sorted((f"t{a}", f"t{b}", f"t{c}", value) for a, b, c, value in settings_of(tree))
    assert read_back("opnsense", f"<opnsense>{xml(tree)}</opnsense>") == expected


@seeded
@given(st.lists(st.integers(0, 4), min_size=1, max_size=8), st.integers(0, 8), st.integers(0, 5))
def test_inserting_one_anonymous_section_changes_only_that_section(ports, place, port):
    def rules(numbers):
        return "".join(f"config rule\n option src wan\n option dest_port {number}\n" for number in numbers)

    changes = compare_texts(rules(ports), rules([*ports[:place], port, *ports[place:]]), "openwrt")
    assert [(change["before"], change["after"]) for change in changes] == [
        (None, it) for it in ("rule", "wan", str(port))
    ]


@settings(seeded, max_examples=300)
@given(st.sampled_from(SYSTEMS), st.lists(st.sampled_from([*"{}[]'\"\n =.@<>\\-^", "a", "a.b", "set ", "config "])))
def test_any_text_is_read_or_refused_with_a_line(system, pieces):
    text = "".join(pieces)
    try:
        assert parse(system, text).children
    except ConfigError as error:
        line = error.line
    else:
        line = 1
    assert 1 <= line <= text.count("\n") + 1
