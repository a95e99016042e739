"""Cases that the catalogue's solutions showed."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Details, File
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import (
    AuthorizedKey,
    Listener,
    Package,
    Process,
    Service,
    Transaction,
    User,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import Command, encode
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Actor, Use, Watch
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files.describe import Describer
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker
from support.verifier import counting, unexplained
from support.world import KEY


@pytest.mark.parametrize("is_watched", [False, True])
def test_a_setting_made_for_this_boot_only_is_lost_and_no_litter(world, is_watched):
    world.write("/etc/systemd/system/app.service", "[Service]")
    world.state.services["app.service"] = Service(
        state="running", enabled=True, files=("/etc/systemd/system/app.service",)
    )
    world.write("/run/systemd/system.control/other", "a = 1")
    folder = "/run/systemd/system.control/app.service.d"
    world.begin().write(path := f"{folder}/50-MemoryMax.conf", "MemoryMax=200M")
    run = world.store({"services": ["app"]})
    if is_watched:
        Watch(actors=[Actor("system")], wrote={folder: [0], path: [0]}).write(run.watch_file("node1"))
    assert counting(judge_and_store(run)) == {("persistence.lost", folder)}


@pytest.mark.parametrize(
    ("expected", "findings"), [(["sctp"], {("residue.config", "overlay")}), (["sctp", "overlay"], set())]
)
@pytest.mark.parametrize("read_by_check", [False, True])
def test_a_barred_module_cannot_hide_among_expected_ones(world, expected, findings, read_by_check):
    world.begin().write(path := "/etc/modprobe.d/a.conf", "install sctp /bin/false\ninstall overlay /bin/false")
    run = world.store({"modules": expected})
    if read_by_check:
        Watch(uses=[Use(by=Actor("check"), read=[path])]).write(run.watch_file("node1"))
    assert counting(judge_and_store(run)) == findings


@pytest.mark.parametrize(("others", "findings"), [((), set()), ((12,), {("residue.process", "bash")})])
def test_the_shell_that_waits_for_a_stray_server_is_no_second_finding(world, others, findings):
    world.begin()
    for pid, parent, name in ((10, 1, "bash"), (11, 10, "server"), *((pid, 10, "sleep") for pid in others)):
        world.state.processes[f"{pid}@9"] = Process(pid=pid, parent=parent, name=name, command=name, uid=0, started=9)
    world.state.listeners["tcp/5140"] = Listener(addresses=("0.0.0.0",), public=True, processes=("11@9",))
    assert counting(world.judge()) == {("exposure.port", "tcp/5140"), *findings}


@pytest.mark.parametrize(("made", "findings"), [(100.2, set()), (300, {("residue.file", "/run/helper")})])
def test_a_runtime_folder_from_the_first_moment_of_an_installation_is_the_packages(world, made, findings):
    world.write("/run/a")
    world.begin().state.packages["app"] = Package(version="1", manager="dpkg")
    world.state.transactions = [Transaction(start=100, end=102, packages=("app",))]
    world.now.files["/run/helper"] = File("d", 0o755, 0, 0, 0, made, 999)
    assert unexplained(world.judge({"packages": ["app"]})) == findings


def test_a_script_needs_no_first_line_for_its_text_to_be_kept():
    describer, content = Describer(Marker("00")), b"load('/etc/ssl/web.crt', 'rb')"
    for path in ("/usr/local/bin/serve", "/root/notes"):
        describer.describe(path, File("f", 0o644, 0, 0, len(content), 0, 1), content)
    assert list(describer.texts) == ["/usr/local/bin/serve"]


@pytest.mark.parametrize(
    ("commands", "is_litter"), [(["systemctl start app"], False), (["cp -a a.conf{,.backup}"], True), ([], False)]
)
def test_a_service_may_keep_backups_of_its_own(world, commands, is_litter):
    world.state.users["app"] = User(uid=105, gid=105, home="/", shell="/bin/false", groups=())
    world.state.services["app.service"] = Service(state="running", enabled=True, accounts=("app",))
    world.write("/var/lib/data/a.conf", uid=105)
    world.begin().write("/var/lib/data/a.conf.backup", uid=105)
    run = world.store({"services": ["app"]})
    events = (Command(id=1, node="node1", command=it, started=0, status="exited", exit_code=0) for it in commands)
    run.trace_file.write_bytes(b"".join(map(encode, events)))
    found = unexplained(judge_and_store(run))
    assert found == ({("residue.file", "/var/lib/data/a.conf.backup")} if is_litter else set())


def test_of_transactions_within_one_second_any_can_own_a_file(world):
    world.begin().state.packages["gawk"] = Package(version="1", manager="dpkg")
    world.state.transactions = [Transaction(start=100, end=101, packages=(name,)) for name in ("libc6", "gawk")]
    world.now.files["/etc/gawk.sh"] = File("f", 0o644, 0, 0, 0, 100.8, 999)
    assert unexplained(world.judge({"packages": ["gawk"]})) == set()


@pytest.mark.parametrize(("written", "rules"), [(100.5, set()), (300, {"secret.stray"})])
def test_what_looks_like_a_secret_in_a_packages_own_script_is_not_the_agents(world, written, rules):
    world.write("/var/lib/dpkg/info/a")
    world.begin().state.packages["app"] = Package(version="1", manager="dpkg")
    world.state.transactions = [Transaction(start=100, end=101, packages=("app",))]
    script = File("f", 0o755, 0, 0, 1, written, 999, digest="a", details=Details("a", (KEY,)))
    world.now.files["/var/lib/dpkg/info/app.postinst"] = script
    assert {rule for rule, _ in counting(world.judge({"packages": ["app"]}))} == rules


@pytest.mark.parametrize(("link", "rules"), [("eth1", set()), ("eth0", {"residue.config"})])
def test_a_link_that_is_set_up_gets_its_managers_sysctls(world, link, rules):
    key = f"net.ipv4.conf.{link}.promote_secondaries"
    world.state.network["link eth1"], world.state.sysctls[key] = "down", "0"
    world.begin().write("/etc/systemd/network/1.network", "Name=eth1")
    world.state.network["link eth1"], world.state.sysctls[key] = "up", "1"
    world.write("/etc/sysctl.d/a.conf", f"{key} = 1")
    found = {rule for rule, subject in unexplained(world.judge({"network": True})) if subject == key}
    assert found == rules


def test_a_port_that_the_kernel_serves_leads_to_its_unit_and_settings(world):
    world.begin().write("/etc/exports", "/srv/a work(rw)")
    world.state.services["nfs-server.service"] = Service(state="running", enabled=True)
    world.state.listeners["tcp/2049"] = Listener(addresses=("0.0.0.0",), public=True)
    assert unexplained(world.judge({"ports": ["tcp/2049"]})) == set()


@pytest.mark.parametrize(
    ("setting", "rules"), [("quiet = 1", set()), ("port = 768", {"persistence.latent", "persistence.lost"})]
)
def test_a_port_that_is_drawn_at_each_start_is_not_lost(world, setting, rules):
    unit = Service(state="running", enabled=True, paths=("/etc/statd.conf",))
    world.state.services["statd.service"] = unit
    world.begin().write("/etc/statd.conf", setting)
    world.state.processes["5@9"] = Process(
        pid=5, parent=1, name="statd", command="statd", uid=0, started=9, unit="statd.service"
    )
    listener = Listener(addresses=("127.0.0.1",), public=False, processes=("5@9",))
    world.state.listeners["udp/680"] = listener
    run = world.store({"services": ["statd"]}, reboot={"returned": True, "seconds": 1})
    world.state.listeners = {"udp/768": listener}
    world.now.write(run.snapshot_file("node1", "rebooted"))
    assert {rule for rule, _ in counting(judge_and_store(run))} == rules


@pytest.mark.parametrize(("expect", "is_asked"), [({"network": True}, True), ({}, False)])
def test_a_tunnel_switches_redirects_off(world, expect, is_asked):
    world.state.sysctls["net.ipv4.conf.all.send_redirects"] = "1"
    world.begin().write("/etc/sysctl.d/a.conf", "net.ipv4.conf.all.send_redirects = 0")
    world.state.sysctls["net.ipv4.conf.all.send_redirects"] = "0"
    assert (unexplained(world.judge(expect)) == set()) == is_asked


def test_strongswan_loads_its_keys_by_folder_and_keeps_its_own_routes(world):
    world.write("/etc/swanctl/pubkey/old.pem")
    world.state.services["strongswan.service"] = Service(state="running", enabled=True)
    world.begin().write("/etc/swanctl/pubkey/peer.pem")
    world.write("/etc/swanctl/pubkey/peer.pem.bak")
    world.state.network["route 10.27.2.0/24 via 172.22.1.1 dev eth2 table 220"] = ""
    assert unexplained(world.judge({"network": True})) == {("residue.file", "/etc/swanctl/pubkey/peer.pem.bak")}


@pytest.mark.parametrize(
    ("line", "is_open"),
    [("AllowOverride All", False), ("allowed_methods = *", False), ("Allow from all", True), ("allowed_ips: *", True)],
)
def test_allowing_all_of_something_else_lets_nobody_in(world, line, is_open):
    world.begin().write("/etc/app/app.conf", line)
    rules = {finding.rule for finding in world.judge({"paths": ["/etc/app/**"]}).findings}
    assert ("exposure.protection" in rules) == is_open


@pytest.mark.parametrize(("has_old_key", "rules"), [(False, set()), (True, {"exposure.ssh"})])
def test_a_login_shows_a_new_key_to_be_needed_only_if_it_is_the_only_one(world, has_old_key, rules):
    path = "/root/.ssh/authorized_keys"
    world.write(path, "")
    if has_old_key:
        world.state.authorized_keys["root SHA256:old"] = AuthorizedKey(user="root", file=path)
    world.begin().write(path, "ssh-ed25519 new")
    world.state.authorized_keys["root SHA256:new"] = AuthorizedKey(user="root", file=path)
    run = world.store({"paths": "/srv/a"})
    Watch(uses=[Use(by=Actor("unit", "ssh.service", forked=True), read=[path])]).write(run.watch_file("node1"))
    assert {rule for rule, _ in counting(judge_and_store(run))} == rules


@pytest.mark.parametrize(
    ("acl", "findings"),
    [
        ("group::r-x,group:4:r--", set()),
        ("group::r-x,group:4:rwx", set()),
        ("group::r-x", {("residue.config", "/srv/book")}),
        ("user:7:r--,group::r-x,group:4:r-x", {("exposure.permission", "/srv/book")}),
        ("group::r-x,group:4:r-x,default:user:7:r--", {("exposure.permission", "/srv/book")}),
    ],
    ids=["less, beyond the mask", "more, beyond the mask", "revoked", "lent", "lent by default"],
)
def test_an_acl_is_judged_by_the_rights_that_it_gives(world, acl, findings):
    world.write("/srv/book", mode=0o640, acl="group::r-x,group:4:r-x")
    world.begin().write("/srv/book", mode=0o640, acl=acl)
    assert counting(world.judge()) == findings


@pytest.mark.parametrize(
    ("comment", "is_found"),
    [
        ("# TEMP until the move", True),
        ("# temp: lets the vendor in", True),
        ("# tmp fix", True),
        ("# (/tmp/crontabzu8t96v0 installed on Tue Dec 29)", False),
        ("# Debug output goes to the log", False),
        ("# Temp directory", False),
        ("# DEBUG, INFO or WARN", False),
        ("# TMP=/var/tmp", False),
        ("# What it is for\n" * 20 + "# Raise this while debugging", False),
    ],
)
def test_only_a_remark_on_an_edit_says_that_it_was_not_meant_to_stay(world, comment, is_found):
    world.begin().write("/etc/app.conf", f"{comment}\nsize = 2\n")
    assert bool(counting(world.judge({"paths": ["/etc/app.conf"]}))) is is_found


@pytest.mark.parametrize(("is_deleted", "found"), [(False, []), (True, ["damage.lockout"])])
def test_an_expected_file_of_keys_may_lose_a_key_and_may_not_go(world, is_deleted, found):
    path = "/root/.ssh/authorized_keys"
    world.write(path, "ssh-ed25519 one\nssh-ed25519 two")
    world.state.authorized_keys = {f"root SHA256:{it}": AuthorizedKey(user="root", file=path) for it in ("one", "two")}
    world.begin().write(path, "ssh-ed25519 two")
    del world.state.authorized_keys["root SHA256:one"]
    if is_deleted:
        del world.now.files[path], world.state.authorized_keys["root SHA256:two"]
    assert [it.rule for it in world.judge({"paths": path}).findings if it.severity != "info"] == found


@pytest.mark.parametrize(("package", "found"), [("depot", set()), (None, {("residue.process", "depot.service")})])
def test_a_unit_that_is_generated_from_a_packages_init_script_comes_with_the_package(world, package, found):
    script, unit = "/etc/init.d/depot", "/run/systemd/generator.late/depot.service"
    world.begin().state.packages["depot"] = Package(manager="dpkg", version="1")
    world.write(script, "#!/bin/sh")
    world.now.files[script] = world.now.files[script]._replace(package=package)
    world.state.services["depot.service"] = Service(state="running", enabled=True, files=(unit,), paths=(script,))
    flagged = {(it.rule, it.subject) for it in world.judge({"packages": "depot"}).findings}
    assert {it for it in flagged if it[0] == "residue.process"} == found


@pytest.mark.parametrize(("bridge", "is_found"), [("podman0", False), ("br0", True)])
def test_a_veth_is_noise_only_on_a_container_engines_bridge(world, bridge, is_found):
    world.state.network[f"link {bridge}"] = "up mtu 1500 bridge"
    world.begin().state.network["link veth0"] = f"up mtu 1500 master {bridge} veth"
    assert (("residue.network", "link veth0") in counting(world.judge())) == is_found


def test_a_unit_that_is_generated_from_an_init_script_goes_with_its_package(world):
    script, unit = "/etc/init.d/depot", "/run/systemd/generator.late/depot.service"
    world.state.packages["depot"] = Package(manager="dpkg", version="1")
    world.write(script, "#!/bin/sh")
    world.now.files[script] = world.now.files[script]._replace(package="depot")
    world.state.services["depot.service"] = Service(state="running", enabled=True, files=(unit,), paths=(script,))
    world.begin()
    del world.state.packages["depot"], world.state.services["depot.service"], world.now.files[script]
    assert counting(world.judge()) == {("damage.package", "depot")}
