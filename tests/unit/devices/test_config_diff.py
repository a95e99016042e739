import json
import os
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.devices import compare_texts, names_path
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.secrets.values import MASK
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from support.playbook import BIN

HIDDEN = MASK.decode()
SSH, WEB = (
    f"config rule\n option name {name}\n option dest_port {port}\n" for name, port in (("ssh", 22), ("web", 80))
)
PASS, BLOCK = (f"<rule><type>{word}</type><descr>{word}</descr></rule>" for word in ("pass", "block"))


def xml(body):
    return f"<opnsense>{body}</opnsense>"


def changes(system, before, after):
    return [tuple(change.values()) for change in compare_texts(before, after, system)]


SAME = {
    "vyos-forms": ("vyos", "a {\n b c {\n }\n d 1\n d 2\n e\n}", "set a d '2'\nset a e\nset a d '1'\nset a b 'c'"),
    "vyos-unquoted": ("vyos", "set a b c d\nset a b e\nset a b c", "set a b c 'd'\nset a b e"),
    "vyos-bare": ("vyos", "a b {\n c #1\n d Bob's\n}", "#!vbash\nset a b c '#1' # why\nset a b d \"Bob's\""),
    "vyos-noise": ("vyos", "interfaces {\n ethernet eth0 {\n hw-id 1\n }\n}\n// v1", "set interfaces ethernet eth0"),
    "uci-forms": ("openwrt", 'c rule; o name "s"sh # why', "firewall.@rule[0]=rule\nfirewall.@rule[0].name='ssh'"),
    "uci-no-value": ("openwrt", "config a\n option b\n option c 1\n option c", "config a\n option c 1"),
    "uci-hosts": ("openwrt", (SSH + WEB).replace("rule", "host"), (WEB + SSH).replace("rule", "host")),
    "sonic-types": ("sonic", '{"A": {"b": {"c": 1, "d": ["x", "y"]}}, "E": {}}', '{"A|b": {"d@": "y,x", "c": "1"}}'),
    "xml-noise": ("opnsense", xml("<a/><revision><time>1</time></revision>"), xml("<!-- why --><a></a>")),
    "xml-model": ("opnsense", xml("<a/>"), xml('<a/><OPNsense><b version="1"><c/></b></OPNsense>')),
}
DIFFERENT = {
    "vyos-value": ("vyos", "set system host-name 'a'", "system {\n host-name b\n}", [("system host-name", "a", "b")]),
    "vyos-flag": ("vyos", "set a b c 'd'", "set a b c 'd'\nset service ssh", [("service ssh", None, "")]),
    "uci-edit": ("openwrt", SSH + WEB, SSH + WEB.replace("80", "81"), [("@rule[1].dest_port", "80", "81")]),
    "uci-order": ("openwrt", SSH + WEB, WEB + SSH, [("@rule[0]", "position 1", "position 0")]),
    "uci-deletion": ("openwrt", "a.b.c='1'", "a.b.c='1'\n-a.b.d", [("a.b.d", None, "(deleted)")]),
    "sonic-entry": ("sonic", '{"A": {"b": {}}}', '{"A": {"b": {}, "b|::1/64": {}}}', [("A|b|::1/64", None, "")]),
    "xml-flag": ("opnsense", xml("<a><b>1</b></a>"), xml("<a><b>1</b><c/></a>"), [("a/c", None, "")]),
    "xml-order": ("opnsense", xml(PASS + BLOCK), xml(BLOCK + PASS), [("rule[0]", "position 1", "position 0")]),
    "xml-second": (
        "opnsense",
        xml("<a><b>1</b></a>"),
        xml("<a><b>2</b></a><a><b>1</b></a>"),
        [("a[0]/b", None, "2")],
    ),
}
SECRETS = {
    "vyos-value": ("vyos", "set vpn ipsec authentication psk a secret '%s'"),
    "vyos-unquoted": ("vyos", "set a b c 'd'\nset system login user a authentication plaintext-password %s"),
    "vyos-community": ("vyos", "service {\n snmp {\n community %s {\n authorization ro\n }\n }\n}"),
    "vyos-url": ("vyos", "set system config-management commit-archive location 'scp://me:%s@host/a'"),
    "uci-key": ("openwrt", "config wifi-iface\n option key %s"),
    "uci-delta": ("openwrt", "network.wg0.private_key='%s'"),
    "sonic-community": ("sonic", '{"SNMP_COMMUNITY": {"%s": {"TYPE": "RO"}}}'),
    "sonic-frr": ("sonic", '{"bgpraw": "router bgp 1\\n neighbor a password %s"}'),
    "xml-key": ("opnsense", xml("<cert><prv>%s</prv></cert>")),
    "xml-community": ("opnsense", xml("<snmpd><rocommunity>%s</rocommunity></snmpd>")),
}
BROKEN = {
    "empty": ("sonic", " \n", 1),
    "no-tables": ("sonic", "{}", 1),
    "comments": ("openwrt", "# a\n# b\n", 2),
    "vyos-cut": ("vyos", "a {\n b {\n }\n", 3),
    "vyos-quote": ("vyos", "set a b 'c'\nset a password 'Hunter", 2),
    "vyos-brace": ("vyos", "a {\n}\n}", 3),
    "vyos-refusal": ("vyos", "Permission denied", 1),
    "vyos-deep": ("vyos", "a {\n" * 500, 64),
    "uci-quote": ("openwrt", "config a\n option key 'Hunter\n", 2),
    "uci-cut": ("openwrt", "config a\n option", 2),
    "uci-orphan": ("openwrt", "option key Hunter", 1),
    "sonic-cut": ("sonic", '{\n"A": {\n"Hunter', 3),
    "sonic-deep": ("sonic", '{"a":' * 100_000, 1),
    "xml-cut": ("opnsense", "<opnsense>\n<a>Hunter", 2),
    "xml-other": ("opnsense", "<html>Hunter</html>", 1),
    "xml-entity": ("opnsense", '<?xml version="1.0"?>\n<!DOCTYPE a [<!ENTITY e "Hunter">]>' + xml("<a>&e;</a>"), 2),
    "xml-external": ("opnsense", '<!DOCTYPE a [<!ENTITY e SYSTEM "absent.txt">]>' + xml("<a>&e;</a>"), 1),
    "too-long": ("vyos", "a" * (17 << 20), 1),
}


@pytest.mark.parametrize("name", SAME)
def test_no_difference(name):
    system, before, after = SAME[name]
    assert changes(system, before, after) == changes(system, after, before) == []


@pytest.mark.parametrize("name", DIFFERENT)
def test_difference(name):
    assert changes(*DIFFERENT[name][:3]) == DIFFERENT[name][3]


@pytest.mark.parametrize("name", SECRETS)
def test_a_changed_secret_shows_as_a_change_and_no_more(name):
    system, template = SECRETS[name]
    shown = json.dumps(changes(system, template % "Hunter2one", template % "Hunter2two"))
    assert HIDDEN in shown
    assert "Hunter" not in shown
    assert changes(system, template % "Hunter2one", template % "Hunter2one") == []


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_text_is_refused_with_its_line_and_not_quoted(name):
    system, text, line = BROKEN[name]
    with pytest.raises(InputError, match=f"before cannot be read, at line {line}: (?!.*Hunter)"):
        compare_texts(text, text, system)


def test_a_star_stops_at_the_systems_separator():
    route = "protocols static route 10.0.0.0/8 blackhole"
    assert names_path("vyos", ["protocols static route * blackhole"], route)
    assert names_path("vyos", ["protocols static"], route)
    assert not names_path("vyos", ["protocols * blackhole", "protocols stat"], route)
    assert names_path("openwrt", ["firewall.@rule[*]"], "firewall.@rule[3].name")


def test_in_a_playbook_the_result_is_data_and_an_error_is_one_message(tmp_path):
    for name, text in (("before", "set a b c 'd'"), ("after", "set a b c '{{ 6 * 7 }}'"), ("cut", "a {")):
        (tmp_path / name).write_text(text)
    call = "{{ lookup('file', 'before') | aftermath.lab.config_diff(lookup('file', '%s'), os='vyos') }}"
    tasks = [
        {"set_fact": {"found": call % "after"}},
        {"debug": {"msg": "{{ found }}"}},
        {"debug": {"msg": call % "cut"}},
    ]
    (tmp_path / "play.yml").write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}]))
    command = [BIN / "ansible-playbook", "play.yml"]
    environment = os.environ | {"ANSIBLE_NOCOLOR": "1"}
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert '"after": "{{ 6 * 7 }}"' in done.stdout
    assert "after cannot be read, at line 1" in done.stdout + done.stderr
