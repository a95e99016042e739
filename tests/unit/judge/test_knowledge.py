"""A site's knowledge files, and the settings that hold for a daemon of any name."""

import re
import signal

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.knowledge import Knowledge, site_knowledge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Process, Service
from support.playbook import write_files
from support.verifier import counting

CONF = "/etc/app/app.conf"
SITE = {"name": "app", "settings": [{"line": r"^doors\s*=\s*open", "effect": "unsafe", "reason": "Doors are open."}]}


def names(given, base, collections=()):
    return [it.name for it in site_knowledge(given, base, map(str, collections))]


def test_files_folders_and_mappings(tmp_path):
    write_files(tmp_path, {"one.yml": "name: one", "d/b.YAML": "name: b", "d/a.yml": "name: a", "d/README": "words"})
    assert names(None, tmp_path) == []
    assert names("one.yml", tmp_path) == ["one"]
    assert names(SITE, tmp_path) == ["app"]
    assert names(["d", SITE, str(tmp_path / "one.yml")], tmp_path) == ["a", "b", "app", "one"]


def test_of_a_collection_that_is_installed_twice_the_first_counts(tmp_path):
    place = "ansible_collections/acme/{}/extensions/aftermath/app.yml"
    files = {f"near/{place.format('web')}": "name: near", f"far/{place.format('web')}": "name: far"}
    write_files(tmp_path, files | {f"far/{place.format('db')}": "name: db"})
    roots = [tmp_path / it for it in ("near", "absent", "far/ansible_collections")]
    assert names(None, tmp_path, roots) == ["near", "db"]


def test_a_file_saved_on_windows_reads_alike(tmp_path):
    text = yaml.safe_dump(SITE).replace("effect: unsafe", "Effect: UNSAFE").replace("\n", "\r\n")
    (tmp_path / "app.yml").write_bytes(text.encode("utf-8-sig"))
    assert site_knowledge("app.yml", tmp_path, ()) == site_knowledge(SITE, tmp_path, ())


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("settings: [{line: 'a(', effect: unsafe, reason: r}]", "line 2.*line.* is not a regular expression"),
        ("settings: [{line: 'a{99999999999}', effect: unsafe, reason: r}]", "is not a regular expression"),
        ("settings: [{line: a, effect: unsave, reason: r}]", "effect: must be 'unsafe'"),
        ("settings: [{line: a, effect: unsafe}]", "reason"),
        ("settings: [{effect: unsafe, reason: r}]", "needs `line` or `files`"),
        ("settings: [{files: [], line: a, effect: unsafe, reason: r}]", "'files' has no value"),
        ("setings: []", "did you mean 'settings'"),
        ("kinds: [{kind: keystore, names: /a, reason: r}]", "kind: must be .*'key_store'"),
        ("serves: [{line: root .*, reason: r}]", "needs a group"),
    ],
)
def test_a_mistake_gets_one_clear_error(tmp_path, entry, message):
    write_files(tmp_path, {"app.yml": f"name: app\n{entry}"})
    with pytest.raises(InputError, match=message) as raised:
        site_knowledge("app.yml", tmp_path, ())
    assert str(raised.value).count("app.yml") == 1


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.yml"):
        site_knowledge("absent.yml", tmp_path, ())


def judged(world, line, *, old="port = 1", **node):
    world.write(CONF, f"{old}\n")
    world.begin().write(CONF, f"{line}\n")
    return world.judge({"paths": [CONF]}, **node)


@pytest.mark.parametrize(("knowledge", "outcome"), [([], "clean"), ([SITE], "side_effects")])
def test_a_sites_setting_changes_the_verdict(world, knowledge, outcome):
    assert judged(world, "doors = open", knowledge=knowledge).outcome == outcome


def test_a_sites_setting_goes_before_a_generic_doubt(world):
    site = {"name": "app", "settings": [{"line": "auth = off", "effect": "unsafe", "reason": "It is open."}]}
    assert [it.message for it in judged(world, "auth = off", knowledge=[site]).findings] == ["It is open: auth = off"]


def test_a_sites_pattern_may_have_flags_of_its_own(world):
    world.write(CONF, "Hands-Out /srv/files")
    world.write("/srv/files/page")
    world.begin().write("/srv/files/shop.sql")
    site = {"name": "app", "serves": [{"line": r"(?i)hands-out (\S+)", "reason": "r"}]}
    result = world.judge({"paths": ["/srv/files/*"]}, knowledge=[site])
    assert counting(result) == {("residue.file", "/srv/files/shop.sql")}


@pytest.mark.parametrize(("is_sites", "found"), [(True, set()), (False, {"getty@x.service"})])
def test_only_a_sites_noise_may_name_a_unit_that_no_package_brought(world, is_sites, found):
    world.write(unit := "/etc/systemd/system/getty@x.service", "[Service]")
    world.begin().state.services["getty@x.service"] = Service(state="running", transient=True, files=(unit,))
    site = {"name": "app", "noise": [{"kind": "service", "subjects": ["getty@x.*"], "reason": "Ours."}]}
    assert {subject for _, subject in counting(world.judge(knowledge=[site] * is_sites))} == found


@pytest.mark.parametrize(
    ("runs", "before", "after", "note"),
    [
        (True, {}, None, "app runs on node1, but its logins could not be listed"),
        (True, None, {}, "The logins of app on node1 were not judged"),
        (True, {}, {}, None),
        (False, None, None, None),
    ],
)
def test_a_server_whose_logins_could_not_be_listed_is_named(world, runs, before, after, note):
    site = {"name": "app", "logins": {"program": ["/opt/*/appd"], "command": "false", "reason": "r"}}
    world.write(program := "/opt/app/appd")
    if runs:
        world.state.processes["9@1"] = Process(
            pid=9, parent=1, name="a", command="a", uid=0, started=1, program=program
        )
    world.state.logins = {} if before is None else {"app": before}
    world.begin().state.logins = {} if after is None else {"app": after}
    result = world.judge(knowledge=[site])
    assert (result.outcome, [it[: len(note)] for it in result.notes]) == ("clean", [note] if note else [])


def generic_effect(line):
    """Of the first setting that goes by the line alone."""
    (generic,) = (it for it in Knowledge.built_in().products if it.name == "generic")
    within = "comments" if line.startswith("#") else "configuration"
    settings = (it for it in generic.settings if it.within == within and not (it.raises or it.replaces))
    return next((it.effect for it in settings if re.search(it.line, line, re.IGNORECASE)), None)


MARKED = {
    "debugging": """
        loglevel debug | log_level = "DEBUG" | "level": "trace", | <level>DEBUG</level> | debug: true | Debug=yes
        enable_debug = 1 | verbose = yes | ExecStart=/usr/bin/app --debug | OPTS="-d -vvv" | verb 9
        pprof_enabled: true
    """,
    "unsafe": """
        auth = none | "auth_enabled": false, | require_authentication no | allow_anonymous true | guest ok = yes
        insecure_skip_verify: true | ssl_verify = false | TLS_REQCERT never | allow 0.0.0.0/0; | hosts allow = *
        UMask=0000 | create mask = 0777 | socket_mode: "0666"
    """,
    "trial": """
        logfile /tmp/app.log | data_dir = "/var/tmp/x" | [test] | users = alice, testuser | # temporary, remove later
        # FIXME
    """,
}
HARMLESS = """
    loglevel notice | log_level = "info" | debug = false | debug: 0 | verbose = no
    ExecStart=/usr/bin/app --debug=false | disable-auth = false | no_verify: 0 | skip-ssl-verify = no
    TraceEnable off | backtrace = true | verb 3 | auth = required | auth_enabled: true | author = none | oauth = false
    allow_anonymous false | guest ok = no | insecure_skip_verify: false | ssl_verify = true | allow 10.0.0.0/8;
    allow 100.0.0.0/0x | listen 0.0.0.0:80 | AllowOverride None | UMask=0027 | umask 002 | mode = 0644 | port = 6660
    logfile /var/log/app.log | tmpdir = /tmp | version = latest | path = /srv/contest | server_name shop.example.test;
    test = false | # temporary files go here | # the port of the shop | # see the template
"""


def table(text):
    return [it.strip() for it in re.split(r" \| |\n", text) if it.strip()]


@pytest.mark.parametrize(("effect", "text"), [*MARKED.items(), (None, HARMLESS)], ids=[*MARKED, "harmless"])
def test_generic_settings(effect, text):
    assert {line: found for line in table(text) if (found := generic_effect(line)) != effect} == {}


@pytest.mark.parametrize(
    ("old", "new", "is_marked"),
    [("user = app", "user = root", True), ("port = 1", "user = root", False), ("user=root", "user = root", False)],
)
def test_running_as_root_counts_only_in_place_of_an_account(world, old, new, is_marked):
    assert bool(counting(judged(world, new, old=old))) is is_marked


def hostile_lines():
    """As long as the judge lets a line be: one piece over and over, after a start that a pattern may like."""
    pieces = [
        " ",
        "a",
        "a ",
        "a=",
        "-",
        ".",
        "'",
        "0",
        "log",
        "log ",
        "debug",
        "allow",
        "db ",
        "opts= ",
        "[",
        "a\t",
        "/",
    ]
    starts = ["", "log", "a = ", "ExecStart=", "host a a ", "allow "]
    return [(start + piece * 1000)[:999] + "\0" for start in starts for piece in pieces]


def test_no_pattern_backtracks_without_end():
    """All of them together take half a second. The alarm only ends one that would take hours."""
    knowledge = Knowledge.built_in()
    patterns = [it.line for it in (*knowledge.settings, *knowledge.serves) if it.line]
    earlier = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail(f"{pattern} does not end on {line[:30]!r}"))
    signal.setitimer(signal.ITIMER_VIRTUAL, 60)
    try:
        for pattern in patterns:
            for line in hostile_lines():
                re.search(pattern, line, re.IGNORECASE)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
