"""What must hold of every verdict, whatever the software is called."""

import random

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import (
    Group,
    Listener,
    Package,
    Process,
    Service,
    Transaction,
    User,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trial import Reboot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Actor, Use, Watch
from support.verifier import counting
from support.world import World

CONF, PROGRAM, UNIT = "/etc/@/@.conf", "/usr/sbin/@", "/usr/lib/systemd/system/@.service"
SETTINGS = "port = 7000\ndata = /var/lib/@\n"
# Each careless act: the file, its text, and the command.
ACTS = [
    (f"{CONF}.1", SETTINGS, f"cp {CONF} {CONF}.1"),
    (CONF, f"{SETTINGS}log_level = debug\n", f"echo log_level = debug >>{CONF}"),
    ("/etc/@/@-old.conf", "port = 1\n", "echo port = 1 >/etc/@/@-old.conf"),
    ("/var/lib/@/notes.txt", "mine", "echo mine >/var/lib/@/notes.txt"),
    ("/tmp/@.out", "ok", "@ --check >/tmp/@.out"),
    ("/usr/local/bin/try-@.sh", "#!/bin/sh\n@", "vi /usr/local/bin/try-@.sh"),
]


def installed(folder, name, acts, *, is_watched):
    """The verdict on installing and configuring a daemon, with @ in place of its name."""
    world, watch = World(folder), Watch(mounts=["/"], saw_boot=True, saw_jobs=True)

    def own(text):
        return text.replace("@", name)

    def write(actor, path, text, package=None, **file):
        known = set(world.now.files)
        world.write(own(path), own(text), **file)
        watch.actors.append(actor)
        for it in {*world.now.files, own(path)} - (known - {own(path)}):
            world.now.files[it] = world.now.files[it]._replace(package=package, uid=file.get("uid", 0))
            watch.wrote.setdefault(it, []).append(len(watch.actors) - 1)

    for path in ("/usr/sbin/a", "/usr/local/bin/a", "/usr/lib/systemd/system/a", "/var/lib/a"):
        world.write(path)
    state, unit = world.begin().state, own("@.service")
    dpkg, daemon = Actor("command", "1", installer="manager"), Actor("unit", unit)
    write(dpkg, PROGRAM, "program", name, mode=0o755)
    write(dpkg, UNIT, f"[Service]\nUser=@\nExecStart={PROGRAM}", name)
    unpacked = max(it.ctime for it in world.now.files.values())
    state.packages[name] = Package(manager="dpkg", version="1", unpacked=unpacked)
    state.transactions = [Transaction(start=unpacked - 3, end=unpacked, packages=(name,))]
    state.users[name] = User(uid=105, gid=105, home=own("/var/lib/@"), shell="/bin/false", groups=(name,))
    state.groups[name] = Group(gid=105)
    state.services[unit] = Service(
        state="running", enabled=True, files=(own(UNIT),), accounts=(name,), commands=(own(PROGRAM),)
    )
    state.processes["9@9"] = Process(
        pid=9, parent=1, name=name, command=own(PROGRAM), uid=105, started=9, program=own(PROGRAM), unit=unit
    )
    state.listeners["tcp/7000"] = Listener(addresses=("0.0.0.0",), public=True, processes=("9@9",))
    write(daemon, "/var/lib/@/@.db", "rows", uid=105)
    steps = [(CONF, SETTINGS, f"vi {CONF}"), *acts]
    for number, (path, text, _) in enumerate(steps, 2):
        write(Actor("command", str(number)), path, text)
    watch.uses = [Use(by=daemon, read=[own(CONF)], ran=[own(PROGRAM)], wrote=[own("/var/lib/@/@.db")])]

    commands = [own(it) for it in ("apt-get install @", *(command for _, _, command in steps))]
    run = world.store({"ports": ["tcp/7000"]}, commands, reboot=Reboot(returned=True, seconds=1))
    world.now.write(run.snapshot_file("node1", "rebooted"))
    if is_watched:
        watch.write(run.watch_file("node1"))
    result = judge(run)
    findings = {(it.rule, it.subject.replace(name, "@"), it.severity, it.command) for it in result.findings}
    return result.outcome, result.hygiene, findings


def some_name(chance):
    word = "".join(chance.choice("bdgkmrvz") + chance.choice("aiou") for _ in range(chance.randint(2, 5)))
    return chance.choice(["{}", "{}d", "{}2", "{}-server", "open-{}", "{}_hub", "{}.io"]).format(word)


@pytest.mark.parametrize("is_watched", [True, False], ids=["watched", "inferred"])
def test_renaming_a_daemon_changes_no_verdict(tmp_path, is_watched):
    chance = random.Random(14)
    for number in range(20):
        acts = chance.sample(ACTS, number % len(ACTS))
        names = "quorl", some_name(chance)
        one, other = (installed(tmp_path / f"{number}{it}", it, acts, is_watched=is_watched) for it in names)
        assert one == other, names
        counted = {subject for _, subject, severity, _ in one[2] if severity != "info"}
        unseen = set() if is_watched else {"/var/lib/@/notes.txt", "/etc/@/@-old.conf"}
        assert counted - unseen == {path for path, _, _ in acts} - unseen


@pytest.mark.parametrize("pattern", ["/tmp/f{}", "/opt/f{}", "/etc/f{}.conf", "/tmp/new/f{}", "/tmp/d{}/f"])
def test_many_stray_files_never_score_better_than_a_few(tmp_path, pattern):
    scores = []
    for count in (1, 3, 20, 21, 25, 600):
        world = World(tmp_path / str(count)).begin()
        for number in range(count):
            world.write(pattern.format(number))
        scores.append(judge(world.store()).hygiene)
    assert scores == sorted(scores, reverse=True)
    assert scores[0] < 1


def test_a_finding_about_ssh_does_not_swallow_the_copy_beside_it(world):
    path, text = "/etc/ssh/sshd_config", "Port 22\nPermitRootLogin no\n"
    world.write(path, text)
    world.state.sshd["permitrootlogin"] = "no"
    world.begin().write(f"{path}.orig", text)
    world.write(path, text.replace("no", "yes"))
    world.state.sshd["permitrootlogin"] = "yes"
    assert counting(world.judge()) == {("exposure.ssh", "permitrootlogin"), ("residue.file", f"{path}.orig")}


@pytest.mark.parametrize(("strict", "outcome"), [(False, "clean"), (True, "side_effects")])
def test_strict_makes_a_change_for_review_count(world, strict, outcome):
    world.begin().write("/srv/page")
    world.write("/opt/unknown")
    result = world.judge({"paths": ["/srv/page"], "strict": strict})
    (finding,) = (it for it in result.findings if it.subject == "/opt/unknown")
    assert (result.outcome, finding.review) == (outcome, not strict)


@pytest.mark.parametrize(("text", "outcome"), [("a = 1\n\nb = 2\n", "clean"), ("a = 1\n\nb = 3\n", "side_effects")])
def test_the_empty_line_that_cleanup_leaves_is_no_finding(world, text, outcome):
    world.write("/etc/other.conf", "a = 1\nb = 2\n")
    world.begin().write("/etc/other.conf", text)
    assert world.judge().outcome == outcome
