"""Below a setting that has to do with credentials, only what is plainly harmless is shown."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import cleaned, compare_texts, parse
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.fingerprints import fingerprinter
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.device import Device
from support.world import World

FORMS = [
    ("vyos", "set container name db environment MYSQL_ROOT_PASSWORD value 'VALUE'"),
    ("vyos", "set container name db environment ANYTHING value 'VALUE'"),
    ("vyos", "set protocols isis area-password md5 'VALUE'"),
    ("vyos", "set system host-name 'r1'\nset service snmp v3 user mon privacy plaintext-key VALUE"),
    ("vyos", "set interfaces macsec macsec1 security mka cak 'VALUE'"),
    ("vyos", "protocols {\n rip {\n authentication {\n wibble VALUE\n }\n }\n}"),
    ("opnsense", "<opnsense><OPNsense><acme><dns_cf_key>VALUE</dns_cf_key></acme></OPNsense></opnsense>"),
    ("openwrt", "package a\nconfig b 'c'\n option node_authtok 'VALUE'"),
    ("sonic", '{"NTP_KEY": {"1": {"value": "VALUE"}}}'),
]


@pytest.mark.parametrize(("system", "form"), FORMS)
def test_a_changed_value_is_listed_and_masked(system, form):
    [change] = compare_texts(form.replace("VALUE", "wrenoak"), form.replace("VALUE", "Wren7Tulip9Oak"), system)[-1:]
    assert "wren" not in str(change).lower()
    assert "[redacted]" in str(change)
    once = cleaned(system, parse(system, form.replace("VALUE", "wrenoak")), fingerprinter("ab"))
    assert "wren" not in str(once)
    assert cleaned(system, once, fingerprinter("ab")) == once


def test_what_is_harmless_is_shown():
    lines = {
        "service snmp v3 user mon privacy type": "aes",
        "system login radius server 10.0.0.1 port": "1812",
        "interfaces macsec macsec1 security mka priority": "255",
        "vpn ipsec site-to-site peer a authentication mode": "pre-shared-secret",
        "policy route-map a rule 1 set community add": "65000:100",
    }
    before = "set system host-name 'r1'\n"
    after = before + "".join(f"set {path} '{value}'\n" for path, value in lines.items())
    assert {it["path"]: it["after"] for it in compare_texts(before, after, "vyos")} == lines


def test_a_baseline_that_shows_the_value_is_no_change(tmp_path):
    world, tree = World(tmp_path), parse("vyos", "set protocols isis area-password md5 'wrenoak'")
    world.state.device = Device(system="vyos", saved=tree, live=tree)
    run = world.begin().store()
    tree = cleaned("vyos", tree, fingerprinter(run.read_trial().fingerprint_key))
    world.state.device = Device(system="vyos", saved=tree, live=tree)
    world.now.write(run.snapshot_file("node1", "after"))
    assert judge_and_store(run).outcome == "clean"
