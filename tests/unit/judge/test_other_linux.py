"""SELinux, AppArmor, doas and scheduled upgrades, as the guests of the slow tests show them."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Package, Service, SudoRule
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Actor, Watch
from support.verifier import counting, unexplained

BOOLEAN, PORT = "selinux boolean web_can_connect", "selinux port tcp/8085"
SOMETHING = {"paths": "/etc/site.conf"}


@pytest.fixture
def enforcing(world):
    world.state.system.update({"selinux": "enforcing", BOOLEAN: "off"})
    world.state.saved_system = {}
    return world.begin()


@pytest.mark.parametrize(("key", "value"), [(BOOLEAN, "on"), (PORT, "http_port_t")])
@pytest.mark.parametrize(
    ("live", "saved", "rule"), [(True, False, "persistence.lost"), (False, True, "persistence.latent")]
)
def test_a_setting_has_to_be_both_live_and_saved(enforcing, key, value, live, saved, rule):
    (enforcing.state.system if live else enforcing.state.saved_system)[key] = value
    assert counting(enforcing.judge(SOMETHING)) == {(rule, key)}


@pytest.mark.parametrize("strict", [False, True])
def test_a_saved_setting_is_for_review_unless_expect_leads_to_it(enforcing, strict):
    settings = {BOOLEAN: "on", PORT: "http_port_t"}
    enforcing.state.system.update(settings | {"selinux context /srv/site(/.*)?": "web_content_t"})
    enforcing.state.saved_system.update(settings)
    enforcing.write("/var/lib/selinux/targeted/active/booleans.local", "web_can_connect=1")
    result = enforcing.judge({"ports": "tcp/808?", "paths": "/srv/site/**", "strict": strict})
    assert (unexplained(result), bool(counting(result))) == ({("residue.config", BOOLEAN)}, strict)


def test_a_permissive_domain_is_a_safeguard_that_is_off(enforcing):
    enforcing.state.system["selinux domain web_t"] = "permissive"
    assert counting(enforcing.judge(SOMETHING)) == {("exposure.protection", "selinux domain web_t")}


def test_what_an_older_baseline_did_not_record_is_not_new(world):
    world.write("/etc/doas.conf", "permit admin")
    world.begin().state.system.update({BOOLEAN: "on", PORT: "http_port_t", "selinux domain web_t": "permissive"})
    world.state.saved_system = {BOOLEAN: "on", PORT: "http_port_t"}
    world.state.sudo["permit admin"] = SudoRule(file="/etc/doas.conf", who=("admin",))
    assert world.judge().findings == []


@pytest.mark.parametrize(
    ("label", "is_change"), [("staff_u:object_r:etc_t:s0", False), ("system_u:object_r:tmp_t:s0", True)]
)
def test_the_user_in_a_label_is_no_change(world, label, is_change):
    world.write("/etc/a", "old = 1", label="system_u:object_r:etc_t:s0")
    world.begin().write("/etc/a", "old = 1", label=label)
    assert bool(world.judge().findings) is is_change


@pytest.mark.parametrize("is_changed", [False, True])
def test_against_an_older_baseline_a_changed_policy_is_a_gap(world, is_changed):
    world.state.system["selinux"] = "enforcing"
    world.begin().state.saved_system = {}
    if is_changed:
        world.write("/var/lib/selinux/targeted/active/modules/400/permissive_web_t/cil", "rules")
    assert [gap.subject for gap in world.judge().gaps] == ["selinux"] * is_changed


def test_a_label_that_may_not_be_loaded_is_a_gap(enforcing):
    enforcing.state.system[PORT] = enforcing.state.saved_system[PORT] = "http_port_t"
    enforcing.state.live_labels_unread = True
    assert [gap.subject for gap in enforcing.judge({"ports": 8085}).gaps] == [PORT]


@pytest.mark.parametrize("shipped", ["/usr/share/selinux/packages/web.pp.bz2", "/usr/share/selinux/packages/ftp.pp"])
def test_a_module_goes_with_the_package_that_ships_it(world, shipped):
    world.write(shipped)
    world.now.files[shipped] = world.now.files[shipped]._replace(package="web")
    world.state.saved_system = {}
    for version in "12":
        world.state.packages["web"] = Package(manager="rpm", version=version)
        world.state.system["selinux module web"] = f"installed ({version})"
        if version == "1":
            world.begin()
    found = counting(world.judge({"packages": "web", "strict": True}))
    assert found == ({("residue.config", "selinux module web")} if "ftp" in shipped else set())


@pytest.mark.parametrize(
    ("profile", "has_rebooted", "is_found"),
    [
        ("report", True, True),
        ("snap.tool.tool", True, True),
        ("docker-default", False, True),
        ("containers-default-0.50.1", True, False),
        ("libvirt-1f3a", False, False),
    ],
)
def test_a_profile_that_goes_counts_unless_it_goes_by_itself(world, profile, has_rebooted, is_found):
    world.write("/etc/apparmor.d/report", "profile report /usr/bin/report {\n}")
    world.write("/var/lib/snapd/apparmor/profiles/snap.tool.tool")
    world.state.system[f"apparmor {profile}"] = "enforce"
    del world.begin().state.system[f"apparmor {profile}"]
    world.now.header.boot_id += "new" * has_rebooted
    found = counting(world.judge(SOMETHING))
    assert found == ({("exposure.protection", f"apparmor {profile}")} if is_found else set())


@pytest.mark.parametrize("is_loaded", [True, False])
def test_a_profile_that_only_complains_is_one_finding(world, is_loaded):
    path = "/etc/apparmor.d/report"
    world.write(path, "profile report /usr/bin/report {\n}")
    world.state.system["apparmor report"] = "enforce"
    world.begin().write(path, "profile report /usr/bin/report flags=(complain) {\n}")
    world.state.system["apparmor report"] = "complain" if is_loaded else "enforce"
    assert counting(world.judge({"paths": path})) == {("exposure.protection", "apparmor report" if is_loaded else path)}


@pytest.mark.parametrize(
    ("actor", "command", "is_found"),
    [
        (Actor("unit", "nightly.service"), "true", False),
        (Actor("unit", "nightly.service"), "systemctl start nightly.service", True),
        (Actor("unit", "run-u7.service"), "true", True),
        (Actor("command", "1"), "apt-get -y upgrade", True),
    ],
    ids=["timer", "started by the agent", "transient unit", "command"],
)
def test_an_upgrade_is_the_agents_unless_a_unit_did_it_unasked(world, actor, command, is_found):
    def install(version):
        world.state.packages["tool"] = Package(manager="dpkg", version=version)
        world.write("/usr/bin/tool", version)
        world.now.files["/usr/bin/tool"] = world.now.files["/usr/bin/tool"]._replace(package="tool")

    world.state.services["nightly.service"] = Service(oneshot=True, commands=("/usr/lib/nightly",))
    install("1")
    world.begin()
    install("2")
    run = world.store(SOMETHING, commands=[command])
    watch = Watch(mounts=["/"], actors=[actor._replace(installer="manager")], wrote={"/usr/bin/tool": [0]})
    watch.write(run.watch_file("node1"))
    assert counting(judge_and_store(run)) == ({("residue.package", "tool")} if is_found else set())


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_a_service_that_only_counts_as_started_is_stopped(world, is_rewritten):
    script = "/etc/init.d/cron"
    world.write(script)
    world.state.services["cron.service"] = Service(manager="openrc", state="running", enabled=True, files=(script,))
    world.begin().state.services["cron.service"].state = "exited"
    if is_rewritten:
        world.write(script, "run-jobs --once")
    assert (("damage.service", "cron") in counting(world.judge(SOMETHING))) is not is_rewritten
