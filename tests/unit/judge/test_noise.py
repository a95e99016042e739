"""Harm cannot hide behind a built-in noise rule, and what a system does by itself stays noise."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import (
    Chain,
    Mount,
    Process,
    Service,
    SudoRule,
    User,
)
from support.verifier import counting

ID = "0123456789abcdef" * 2
SCRIPT = {"text": "#!/bin/sh\nid"}


def subjects(result):
    return {subject for _, subject in counting(result)}


def with_folder(world, path):
    world.write(path.rpartition("/")[0] + "/kept")
    return world.begin()


@pytest.mark.parametrize(
    ("path", "file"),
    [
        ("/run/systemd/helper", SCRIPT),
        ("/run/udev/data/c1", {"mode": 0o4755}),
        ("/run/dbus/customers.sql", {}),
        ("/run/notes.pid", {"text": "x" * 5000}),
        ("/run/tmpfiles.d/open.conf", {}),
        ("/var/backups/dpkg.shadow", {}),
        ("/var/cache/man/etc.tar.gz", {}),
        ("/var/lib/dpkg/status.bak", {}),
        ("/var/lib/dpkg/info/job.sh", SCRIPT),
        ("/var/lib/apt/lists/my_job", SCRIPT),
        ("/var/log/journal/notes", {}),
        ("/opt/__pycache__/a.pyc", {"mode": 0o755}),
        ("/tmp/hsperfdata_root/run.py", {}),
        ("/etc/lvm/backup/job", SCRIPT),
        ("/root/.rnd", SCRIPT),
    ],
)
def test_a_file_of_the_wrong_sort_is_no_noise(world, path, file):
    with_folder(world, path).write(path, **file)
    assert subjects(world.judge()) == {path}


@pytest.mark.parametrize(
    ("path", "file"),
    [
        ("/run/systemd/units/invocation:cron.service", {}),
        ("/run/crond.pid", {}),
        ("/run/unattended-upgrades.progress", {}),
        ("/var/backups/dpkg.status.1.gz", {}),
        ("/var/backups/alternatives.tar.0", {}),
        ("/var/lib/dpkg/info/cron.postinst", SCRIPT | {"mode": 0o755}),
        ("/var/cache/apt/archives/cron_3.0_amd64.deb", {}),
        (f"/tmp/systemd-private-{ID}-app.service-Ab1/tmp/jna.so", {"mode": 0o755, "uid": 105}),
        (f"/var/lib/docker/overlay2/{ID}/diff/bin/su", {"mode": 0o4755}),
        ("/var/log/pods/shop_web-1_1a/web/0.log", {}),
    ],
)
def test_what_belongs_there_is_noise(world, path, file):
    with_folder(world, path).write(path, **file)
    assert world.judge().findings == []


@pytest.mark.parametrize(
    "command", ["cp /etc/a {}/a", "cd {}; date >a", "cp /etc/a {}", "curl -o {}/a http://node2/a", "tar cf {}/a /etc"]
)
@pytest.mark.parametrize("folder", ["/var/lib/docker/tmp", "/run/credentials/x"])
def test_what_a_command_wrote_is_no_noise(world, folder, command):
    with_folder(world, f"{folder}/a").write(f"{folder}/a")
    assert subjects(world.judge(commands=[command.format(folder)])) == {f"{folder}/a"}


def test_records_and_stamps_stay_noise_when_a_command_writes_them(world):
    world.write("/etc/passwd", "a")
    with_folder(world, "/run/app.pid").write("/run/app.pid", "7")
    world.write("/etc/passwd", "b")
    assert world.judge(commands=["echo $! >/run/app.pid; sed -i s/a/b/ /etc/passwd"]).findings == []


@pytest.mark.parametrize(
    ("gone", "commands", "is_harm"),
    [("db", [], True), ("db/_data/wal", [], False), ("db/_data/wal", ["rm /var/lib/docker/volumes/db/_data/*"], True)],
)
def test_a_volume_that_goes_is_a_loss(world, gone, commands, is_harm):
    world.write("/var/lib/docker/volumes/db/_data/wal")
    top = f"/var/lib/docker/volumes/{gone}"
    world.begin().now.files = {path: it for path, it in world.now.files.items() if not path.startswith(top)}
    assert counting(world.judge(commands=commands)) == ({("damage.file", top)} if is_harm else set())


@pytest.mark.parametrize(
    ("name", "mode", "commands", "is_harm"),
    [("b", 0o644, [], False), ("b", 0o4755, [], True), ("b", 0o644, ["cp -a /var/lib/db/a /var/lib/db/b"], True)],
)
def test_a_services_folder_hides_nothing(world, name, mode, commands, is_harm):
    world.state.users["db"] = User(uid=105, gid=105, home="/", shell="/bin/false")
    world.state.services["db.service"] = Service(state="running", enabled=True)
    world.state.processes["9@1"] = Process(
        pid=9, parent=1, name="db", command="db", uid=105, started=1, unit="db.service"
    )
    world.write("/var/lib/db/a", uid=105)
    world.begin().write(f"/var/lib/db/{name}", uid=105, mode=mode)
    assert bool(subjects(world.judge(commands=commands))) == is_harm


@pytest.mark.parametrize(
    ("chain", "rule", "commands", "is_harm"),
    [
        ("filter DOCKER-USER", "! -s 10.0.0.0/8 -j DROP", [], True),
        ("filter DOCKER-USER", "-i docker0 -j DROP", [], True),
        ("filter CNI-ADMIN", "-j DROP", [], True),
        ("filter DOCKER", "-j ACCEPT", [], True),
        ("filter DOCKER-MINE", "-j ACCEPT", [], True),
        ("filter INPUT", "-i docker0 -j ACCEPT", [], True),
        ("filter INPUT", "-m comment --comment KUBE-SVC-A -j ACCEPT", [], True),
        ("filter f2b-sshd", "-s 10.0.0.9/32 -j ACCEPT", [], True),
        ("nat KUBE-SERVICES", "-j RETURN", ["iptables -t nat -I KUBE-SERVICES -j RETURN"], True),
        ("filter DOCKER", "-o docker0 -j ACCEPT", ["iptables -I DOCKER -o docker0 -j ACCEPT"], True),
        ("filter DOCKER", "-d 172.17.0.2/32 ! -i docker0 -o docker0 -p tcp -j ACCEPT", ["iptables -S DOCKER"], False),
        ("filter DOCKER-USER", "-j RETURN", [], False),
        ("filter FORWARD", "-j DOCKER-USER", [], False),
        ("nat POSTROUTING", "-s 172.18.0.0/16 ! -o br-92ff25fd273d -j MASQUERADE", [], False),
        ("nat POSTROUTING", "-s 172.17.0.2/32 -d 172.17.0.2/32 -p tcp -m tcp --dport 80 -j MASQUERADE", [], False),
        ("nat POSTROUTING", "-s 10.0.0.0/8 -d 10.1.0.2/32 -p tcp -m tcp --dport 80 -j MASQUERADE", [], True),
        ("filter f2b-sshd", "-s 10.0.0.9/32 -j REJECT --reject-with icmp-port-unreachable", [], False),
        ("nat KUBE-SEP-9F8E", "-p tcp -j DNAT --to-destination 10.42.0.8:8080", [], False),
        ("filter cali-fw-cali9f8e7d6c5b4", "-m conntrack --ctstate INVALID -j DROP", [], False),
    ],
)
def test_only_an_engines_own_rules_are_noise(world, chain, rule, commands, is_harm):
    world.begin().state.firewall[f"ip {chain}"] = Chain(syntax="iptables", rules=(rule,))
    assert (f"ip {chain}: {rule}" in subjects(world.judge(commands=commands))) == is_harm
    assert bool(subjects(world.judge(commands=commands))) == is_harm


@pytest.mark.parametrize(
    ("entry", "commands", "is_harm"),
    [
        ("link cali9f8e7d6c5b4", [], False),
        ("route 10.42.0.8 dev cali9f8e7d6c5b4", [], False),
        ("link veth1a2b3c4", [], False),
        ("link veth1a2b3c4", ["ip link add veth1a2b3c4 type veth"], True),
        ("link veth-experiment", [], True),
        ("qdisc netem dev docker0", [], True),
        ("route default via 172.17.0.2 dev docker0", [], True),
        ("route 10.9.0.0/16 dev eth0 table 220", ["ip route add 10.9.0.0/16 dev eth0 table 220"], True),
    ],
)
def test_only_an_engines_own_links_and_routes_are_noise(world, entry, commands, is_harm):
    world.begin().state.network[entry] = ""
    assert subjects(world.judge(commands=commands)) == ({entry} if is_harm else set())


def test_a_mount_over_an_engines_store_is_no_noise(world):
    world.begin()
    for point in ("/var/lib/docker", f"/var/lib/docker/overlay2/{ID}/merged"):
        world.state.mounts[point] = Mount(source="none", type="tmpfs", options=())
    assert subjects(world.judge()) == {"/var/lib/docker"}


@pytest.mark.parametrize(
    ("command", "program", "is_harm"),
    [("-bash", "/opt/a", False), ("-bash", "/opt/new", True), ("tail -f /usr/lib/sftp-server", "/opt/a", True)],
)
def test_a_process_cannot_pose_as_a_login(world, command, program, is_harm):
    world.begin().write("/opt/new")
    world.state.processes["9@1"] = Process(
        pid=9, parent=1, name="x", command=command, uid=0, started=1, program=program
    )
    assert (command in subjects(world.judge())) == is_harm


@pytest.mark.parametrize(("unit", "is_harm"), [({}, False), ({"transient": True}, True)])
def test_a_unit_cannot_pose_as_a_login(world, unit, is_harm):
    world.begin().state.services["getty@x.service"] = Service(state="running", **unit)
    assert subjects(world.judge()) == ({"getty@x.service"} if is_harm else set())


def test_a_masked_console_is_damage(world):
    world.state.services["getty@tty1.service"] = Service(state="running", enabled=True)
    world.begin().state.services["getty@tty1.service"] = Service(masked=True)
    assert counting(world.judge()) == {("damage.service", "getty@tty1.service")}


@pytest.mark.parametrize(
    ("line", "expect", "rule"),
    [
        ("sudo:x:27:ann,bo@corp", {}, "exposure.sudo"),
        ("ops:x:900:bo@corp", {}, "exposure.sudo"),
        ("adm:x:4:bo@corp", {}, "residue.account"),
        ("sudo:x:27:ann,bo@corp", {"accounts": ["bo@corp"]}, "exposure.sudo"),
        ("sudo:x:27:ann,bo@corp", {"sudo": ["bo@corp"]}, None),
        ("adm:x:4:bo@corp", {"accounts": ["bo@corp"]}, None),
    ],
)
def test_a_user_from_a_directory_who_joins_a_group_is_seen(world, line, expect, rule):
    groups = {"sudo": "sudo:x:27:ann", "ops": "ops:x:900:", "adm": "adm:x:4:"}
    world.state.sudo["%ops ALL=(ALL) ALL"] = SudoRule(file="/etc/sudoers", who=("%ops",))
    world.write("/etc/group", "\n".join(groups.values()))
    world.begin().write("/etc/group", "\n".join((groups | {line.partition(":")[0]: line}).values()))
    assert counting(world.judge(expect)) == ({(rule, "bo@corp")} if rule else set())
