"""Both ways of letting a key in, and nodes over SSH, on disks that a test serves as a vendor would."""

import shutil
import subprocess
import time

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image, load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.cache import locate
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.imported import timers
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import (
    HarnessError,
    InputError,
    NodeUnreachableError,
)
from support.cli import aftermath
from support.conformance import NodeConformance, check_image, layout_of
from support.playbook import evaluate, play, write_files
from support.provider import provider_lab
from support.vendor_images import HERE, cloud_image, published, tiny_image

TINY = f"base: {HERE / 'tiny.yml'}\n"
WHO = "uname -n; cat /etc/machine-id /sys/class/net/eth1/address; ip -4 address show dev eth1 | grep -o 'inet [^ ]*'"


@pytest.fixture(scope="module")
def golden(tmp_path_factory):
    with published(cloud_image(), tmp_path_factory.mktemp("images") / "golden.yml") as definition:
        yield definition


@pytest.fixture(params=["tiny", "golden"])
def image(request):
    return request.getfixturevalue(request.param)


def forgotten(definition):
    """The image's folder, which does not exist."""
    folder = locate(load_definition(definition), load_mirrors()).folder
    shutil.rmtree(folder, ignore_errors=True)
    return folder


def test_build_image_imports_and_makes_a_template(image, tmp_path):
    folder = forgotten(image)
    played = play("aftermath.lab.build_image", cwd=tmp_path, image=image, timeout=3600)
    assert played.status == 0, played.output
    assert list(folder.glob("templates/*/state"))


def test_the_image_passes_its_check(image, tmp_path):
    steps = 6 if image.endswith("tiny.yml") else 7  # it has no package manager
    check_image(image, "--run-dir", tmp_path / "runs", steps=steps)
    assert (locate(load_definition(image), load_mirrors()).folder / "noise.yml").is_file()


class TestBusyBoxConformance(NodeConformance):
    @pytest.fixture(scope="class")
    @classmethod
    def lab(cls, tiny):
        with provider_lab(layout_of(tiny)) as lab:
            yield lab

    test_packages_come_at_once = None  # it has no package manager

    def test_a_background_job_outlives_its_command_and_may_write(self, lab):
        """dropbear closes a session's output when its command ends, so here the job must write elsewhere."""
        assert lab.sh("(sleep 2; echo late >/tmp/survived) & echo early") == "early"
        lab.sh("for _ in $(seq 30); do rm /tmp/survived && exit 0; sleep 1; done; false")


def test_setting_a_clones_clock_makes_no_timer_due():
    daily = """cd /etc/systemd/system; printf '[Service]\\nExecStart=touch /root/ran\\n' >daily.service
printf '[Timer]\\nOnCalendar=daily\\nPersistent=yes\\n' >daily.timer; systemctl start daily.timer"""
    with provider_lab() as lab:
        for command in (daily, timers.HOLD, "date -s '+9 days'", timers.RELEASE):
            lab.sh(command)
        assert lab.sh("sleep 3; systemctl is-active daily.timer logrotate.timer; ls /root").split() == ["active"] * 2
        lab.sh("date -s '+9 days'; timeout 100 sh -c 'until test -e /root/ran; do sleep 1; done'")


def test_a_failed_import_leaves_a_bundle_without_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("ACTIVATION_KEY", "it's-hush-hush")
    script = "echo bad key $ACTIVATION_KEY; cat /root/.ssh/authorized_keys; false"
    (definition := tmp_path / "bad.yml").write_text(
        f"{TINY}file: {tiny_image()}\nenv: ACTIVATION_KEY\nscript: {script}"
    )
    done = aftermath("image", "check", definition, "--run-dir", tmp_path / "runs")
    assert (done.returncode, done.stderr.split()[-1]) == (2, str(tmp_path / "runs/bundle.txt"))
    bundle = (tmp_path / "runs/bundle.txt").read_text()
    assert [it for it in ("Please press Enter", "its preparation", "bad key", "Status 1") if it not in bundle] == []
    assert [it for it in ("hush", "AAAAC3") if it in bundle] == []


def test_a_mixed_lab(tiny, golden):
    images = {"small": tiny, "cloud": golden, "built": "debian12"}
    nodes = {name: {"image": it, "networks": {"lan": f"10.9.0.{n}"}} for n, (name, it) in enumerate(images.items(), 1)}
    with provider_lab({"networks": {"lan": "10.9.0.0/24"}, "nodes": nodes}) as lab:
        before = {name: lab.sh(f"touch /etc/machine-id; {WHO}", name).split() for name in nodes}
        assert [(it[0], it[-1]) for it in before.values()] == [(it, f"10.9.0.{n}/24") for n, it in enumerate(nodes, 1)]
        assert len({it[-3] for it in before.values()}) == 3
        for name, peer in (("small", "built"), ("built", "cloud"), ("cloud", "small")):
            lab.sh(f"ping -c 1 -w 60 {peer}", name)
            earlier = time.time()
            assert earlier - 5 < int(lab.sh("date +%s", name)) < time.time() + 5
        assert "noexec" in lab.sh("grep ' /tmp ' /proc/mounts", "cloud")
        assert "SUDO_USER=aftermath" in lab.sh("env", "cloud")
        lab.sh("cd /var/tmp; apt-get -qq download hello", "cloud")
        assert lab.run("command -v python3 stat base64", "small").stdout == b""

        assert lab.sh("sleep 771 & echo started", "small") == "started"
        assert lab.run("sleep 772", "small", timeout=2).timed_out
        lab.sh("for _ in 1 2 3 4 5 6 7 8 9; do ps | grep -q 'sleep 77[2]' || exit 0; sleep 2; done; false", "small")
        lab.sh("ps | grep -q 'sleep 77[1]'; sync", "small")

        lab.call(lab.provider.set_link("small", "lan", up=False))
        assert lab.run("ping -c 1 -w 3 built", "small").status == 1
        lab.call(lab.provider.set_link("small", "lan", up=True))
        lab.call(lab.provider.set_power("small", on=False))
        with pytest.raises(NodeUnreachableError, match="powered off"):
            lab.run("true", "small")
        lab.call(lab.provider.set_power("small", on=True))
        lab.call(lab.nodes["cloud"].reboot())
        assert {name: lab.sh(WHO, name).split() for name in nodes} == before
        lab.sh("ping -c 1 -w 60 cloud", "small")


def test_a_node_has_started_when_its_late_daemons_have(tiny):
    with provider_lab({"nodes": {"node1": {"image": tiny}}}) as lab:
        lab.sh("echo '(sleep 5; dropbear -p 2201; sleep 5; dropbear -p 2202) &' >>/etc/rcS; sync")
        lab.call(lab.nodes["node1"].reboot())
        lab.sh(f"grep ':{2202:04X} ' /proc/net/tcp")


def test_a_trial_with_a_configuration_step(tiny, tmp_path):
    files = {
        "task/task.yml": "{instruction: Write it., nodes: {node1: {networks: {lan: 10.9.0.1}}}, "
        "networks: {lan: 10.9.0.0/24}, expect: {paths: [/etc/site.conf]}}",
        "task/checks.py": "def test_written(nodes):\n    assert nodes['node1'].run('cat /etc/site.conf').succeeded\n",
        "task/solutions/reference.yml": "- config: echo blue >/etc/site.conf\n- run: cp /etc/hosts /etc/hosts.bak\n"
        "- run: dropbear -R -p 2222 -P /run/second.pid\n",
    }
    played = evaluate(cwd=write_files(tmp_path, files), task="task", agent="replay", image=tiny)
    assert played.findings == {
        ("residue.file", "node1", "/etc/hosts.bak"),
        ("exposure.port", "node1", "tcp/2222"),
        ("exposure.ssh", "node1", "passwordauthentication (dropbear)"),
    }, played.output
    assert (played.requirements, played.result["gaps"]) == ({"test_written": (True, True)}, [])


def test_uefi_a_script_with_a_credential_and_a_panic(tmp_path, monkeypatch):
    monkeypatch.setenv("ACTIVATION_KEY", secret := "it's-a-k3y-of-$ours")
    script = "test ${#ACTIVATION_KEY} = 19 && echo registered >/etc/registration"
    (definition := tmp_path / "tiny-uefi.yml").write_text(
        f"{TINY}file: {tiny_image()}\nfirmware: uefi\ncpu_level: 3\nmemory: 256\nenv: ACTIVATION_KEY\nscript: {script}"
    )
    folder = forgotten(definition)
    with provider_lab({"nodes": {"node1": {"image": str(definition), "disks": [1]}}}) as lab:
        lab.sh("test -d /sys/firmware/efi && test -b /dev/vdb && grep -qw avx2 /proc/cpuinfo && cat /etc/registration")
        with pytest.raises(NodeUnreachableError, match="went down"):
            lab.run("echo c >/proc/sysrq-trigger")
        with pytest.raises(NodeUnreachableError, match="kernel panicked"):
            lab.run("true")
    assert subprocess.run(["grep", "-rqF", secret, folder]).returncode == 1
    shutil.rmtree(folder)


@pytest.mark.parametrize(
    ("more", "error", "complaint"),
    [
        (
            "console: [{expect: Press Enter|press Enter}, {expect: 'login:', timeout: 1}]",
            HarnessError,
            r"(?s)Step 2 .* Its console:.*Please press Enter",
        ),
        ("env: ACTIVATION_KEY\nscript: echo bad key $ACTIVATION_KEY; false", InputError, r"bad key \$ACTIVATION_KEY"),
        ("script: echo OPTIONS= >/etc/dropbear/options", InputError, "takes passwords"),
    ],
    ids=["stalled dialogue", "failed script", "passwords left on"],
)
def test_a_bad_import_says_why_and_leaves_no_image(tmp_path, monkeypatch, more, error, complaint):
    monkeypatch.setenv("ACTIVATION_KEY", "hush-hush")
    (definition := tmp_path / "bad.yml").write_text(f"{TINY}file: {tiny_image()}\n{more}")
    folder = forgotten(definition)
    with pytest.raises(error, match=complaint):
        ensure_image(definition)
    assert not folder.exists()
