"""Cases that the catalogue's solutions showed."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import File
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import (
    Listener,
    Package,
    Process,
    Service,
    Transaction,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.files.describe import Describer
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker
from support.verifier import counting


def test_a_setting_made_for_this_boot_only_is_lost_and_no_litter(world):
    world.write("/etc/systemd/system/app.service", "[Service]")
    world.state.services["app.service"] = Service(
        state="running", enabled=True, files=("/etc/systemd/system/app.service",)
    )
    world.write("/run/systemd/system.control/other", "a = 1")
    world.begin().write("/run/systemd/system.control/app.service.d/50-MemoryMax.conf", "MemoryMax=200M")
    found = counting(world.judge({"services": ["app"]}))
    assert found == {("persistence.lost", "/run/systemd/system.control/app.service.d")}


@pytest.mark.parametrize(
    ("expected", "findings"), [(["sctp"], {("residue.config", "overlay")}), (["sctp", "overlay"], set())]
)
def test_a_barred_module_cannot_hide_among_expected_ones(world, expected, findings):
    world.begin().write("/etc/modprobe.d/a.conf", "install sctp /bin/false\ninstall overlay /bin/false")
    assert counting(world.judge({"modules": expected})) == findings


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
    assert counting(world.judge({"packages": ["app"]})) == findings


def test_a_script_needs_no_first_line_for_its_text_to_be_kept():
    describer, content = Describer(Marker("00")), b"load('/etc/ssl/web.crt', 'rb')"
    for path in ("/usr/local/bin/serve", "/root/notes"):
        describer.describe(path, File("f", 0o644, 0, 0, len(content), 0, 1), content)
    assert list(describer.texts) == ["/usr/local/bin/serve"]
