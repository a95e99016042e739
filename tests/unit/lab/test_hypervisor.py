"""How QEMU is found and its accelerator chosen. KVM's faults are played by a script in QEMU's place."""

import os
import time

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu import host, kvm, settings
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.settings import QemuSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError

WORKS = "echo 'VFS: Unable to mount root fs'"
ABORTS = "{ echo 'error: failed to set MSR 0x345' >&2; exit 134; }"
STALLS = "echo 'KVM internal error' >&2; exec sleep 60"


@pytest.fixture
def choose(tmp_path, monkeypatch):
    """Choose with a QEMU that runs this script."""
    (tmp_path / "aftermath/images/built").mkdir(parents=True)
    (tmp_path / "aftermath/images/built/kernel").touch()
    (tmp_path / "kvm").touch()
    (tmp_path / "qemu").write_text('#!/bin/sh\n. "$0.script"')
    (tmp_path / "qemu").chmod(0o755)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(kvm, "DEVICE", tmp_path / "kvm")

    def choose(script, **given):
        (tmp_path / "qemu.script").write_text(script)
        monkeypatch.setattr(kvm, "_FIRMWARE_SECONDS", 0.5 if script == STALLS else 60)
        return kvm.choose(settings.read({"binary": "./qemu", **given}, tmp_path))

    return choose


def test_a_guest_that_ran_is_remembered(choose):
    assert choose(WORKS).options("emulated") == [("-accel", "kvm"), ("-cpu", "host")]
    assert choose(ABORTS).accelerator == "kvm"


def test_one_slow_probe_is_not_remembered(choose):
    slow = choose(STALLS)
    assert (slow.accelerator, slow.problem.endswith("KVM internal error")) == ("tcg", True)
    assert choose(WORKS).accelerator == "kvm"


def test_repeated_stalls_are_believed_for_a_while(choose, monkeypatch):
    assert [choose(script).accelerator for script in (STALLS, STALLS, WORKS)] == ["tcg"] * 3
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    assert choose(WORKS).accelerator == "kvm"


def test_a_plainer_processor_is_tried_when_the_hosts_aborts(choose):
    assert "failed to set MSR" in choose(ABORTS).problem
    chosen = choose(f'case "$*" in *"-cpu host"*-kernel*) {ABORTS} ;; esac; {WORKS}')
    assert chosen.options("emulated") == [("-accel", "kvm"), ("-cpu", "Haswell-noTSX")]


def test_a_kernel_that_only_resets_has_not_run(choose):
    assert choose("true").accelerator == "tcg"


def test_the_variable_overrides_the_probe(choose, tmp_path):
    assert choose(ABORTS, accelerator="KVM") == host.Hypervisor(str(tmp_path / "qemu"), "kvm")
    assert choose(WORKS, accelerator="tcg", cpu="max").options("other")[1] == ("-cpu", "max")
    assert choose(f'[ "$4" = EPYC ] && {WORKS}', cpu="EPYC").options("other") == [("-accel", "kvm"), ("-cpu", "EPYC")]
    kvm.DEVICE.unlink()
    with pytest.raises(InputError, match="accelerator is kvm, but there is no"):
        choose(WORKS, accelerator="kvm")


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ("kvm", "must be a mapping"),
        (False, "must be a mapping"),
        ({"accelerator": "hvf"}, "accelerator.*kvm"),
        ({"acelerator": "kvm"}, "did you mean 'accelerator'"),
        ({"cpu": "-drive file=x"}, "cpu.*such as"),
        ({"binary": "bin/absent"}, "binary: there is no program /.*/bin/absent"),
    ],
)
def test_bad_settings_are_refused(tmp_path, value, complaint):
    with pytest.raises(InputError, match=f"^aftermath_qemu.*{complaint}"):
        kvm.choose(settings.read(value, tmp_path))


def test_rhels_qemu_is_found_off_the_path(tmp_path, monkeypatch):
    for name in ("qemu-kvm", "qemu-img", "setpriv"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(host, "_ON_RHEL", str(tmp_path / "qemu-kvm"))
    assert host.require_qemu(QemuSettings()) == str(tmp_path / "qemu-kvm")


def test_a_templates_key_follows_the_kernel_and_the_microcode_but_not_the_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "_CPUINFO", tmp_path / "cpuinfo")

    def key(microcode="0x1", mhz=2000, release="6.8.0"):
        (tmp_path / "cpuinfo").write_text(f"model\t: 85\nmicrocode\t: {microcode}\ncpu MHz\t: {mhz}\n")
        monkeypatch.setattr(os, "uname", lambda: os.uname_result(("Linux", "runner", release, "#1", "x86_64")))
        return host.fingerprint("/bin/sh")

    assert key() == key(mhz=3000)
    assert len({key(), key(microcode="0x2"), key(release="6.11.0")}) == 3
