"""Other people's configurations, and uci's own expected outputs."""

import os
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import (
    ConfigError,
    compare_texts,
    differences,
    parse,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices.sonic import parse_frr
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices.uci import Uci

GLOBS = {
    "vyos": ["config.boot.default", "collection-fixtures/*.cfg", "device-*/*", "parser/*", "smoketest/*"],
    "openwrt": ["*-config/*", "uci-tests/*"],
    "sonic": ["*.json"],
    "opnsense": ["*.xml*"],
}


@pytest.fixture
def samples():
    if not os.environ.get("AFTERMATH_SAMPLES"):
        pytest.skip("AFTERMATH_SAMPLES does not name the folder of sample configurations")
    return Path(os.environ["AFTERMATH_SAMPLES"], "network-os")


def texts(samples, system):
    found = {path: path.read_text() for glob in GLOBS[system] for path in sorted((samples / system).glob(glob))}
    assert len(found) > 4
    return {path: text for path, text in found.items() if text}


@pytest.mark.parametrize("system", GLOBS)
def test_every_sample_parses_and_equals_its_copy_from_windows(samples, system):
    for path, text in texts(samples, system).items():
        assert compare_texts(text, "\ufeff" + text.replace("\n", "\r\n"), system) == [], path


@pytest.mark.parametrize("system", ["sonic", "opnsense"])
def test_half_a_sample_is_refused_at_its_last_line(samples, system):
    for path, text in texts(samples, system).items():
        half = text[: text.rindex("\n", 0, len(text) // 2)]
        with pytest.raises(ConfigError) as refusal:
            parse(system, half)
        assert refusal.value.line == half.rstrip().count("\n") + 1, path


def test_frr_samples(samples):
    trees = [parse_frr(path.read_text()) for path in sorted(samples.glob("sonic/*.conf"))]
    assert [any(name.startswith("router bgp") for name in tree.children) for tree in trees] == [True] * 3


def test_the_forms_of_one_vyos_device_agree(samples):
    folder = samples / "vyos/device-1.1.7"
    saved, commands = ((folder / name).read_text() for name in ("config.boot", "show-configuration-commands.txt"))
    # The captures were made at different times, and differ in the account's secrets and key.
    paths = [change["path"] for change in compare_texts(saved, commands, "vyos")]
    assert [path for path in paths if not path.startswith("system login user vyos authentication ")] == []


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("import.data", "import.result"),
        ("export.data", "export.result"),
        ("show_parsing_multiline.data", "show_parsing_multiline_package.result"),
        ("add_list_config.result", "add_list_show.result"),
        ("add_list_config.result", "add_list_changes.result"),
    ],
)
def test_agreement_with_uci(samples, given, expected):
    trees = [parse("openwrt", (samples / "openwrt/uci-tests" / name).read_text()) for name in (given, expected)]
    (first,), (second,) = (tree.children.values() for tree in trees)
    assert first == second


@pytest.mark.parametrize(
    ("name", "value"), [("set_existing_option", "val"), ("set_existing_option_multiline", "Hello,\\'\nWorld\"")]
)
def test_a_delta_file_changes_its_package(samples, name, value):
    uci = Uci()
    uci.load((samples / "openwrt/uci-tests/set_existing_option.data").read_text(), "set")
    before = uci.tree()
    uci.apply((samples / f"openwrt/uci-tests/{name}.result").read_text())
    assert [it[:3] for it in differences(before, uci.tree())] == [(("set", "section", "opt"), ("err",), (value,))]
