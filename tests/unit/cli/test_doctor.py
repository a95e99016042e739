import os
import re

from support.cli import aftermath
from support.no_apt import path_without_apt


def diagnoses(done):
    rows = (re.split(r"  +", line, maxsplit=2) for line in done.stdout.splitlines())
    return {subject: (level, text) for level, subject, text in rows}


def test_a_controller_that_runs_these_tests_lacks_nothing():
    done = aftermath("doctor")
    assert done.returncode == 0, done.stdout
    assert re.match("KVM|Emulation", diagnoses(done)["Accelerator"][1])
    assert "built Debian images" in diagnoses(done)["Can run"][1]


def test_each_missing_thing_comes_with_its_remedy(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    (tmp_path / "apt-get").symlink_to("/bin/true")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    done = aftermath("doctor")
    missing = {subject: text for subject, (level, text) in diagnoses(done).items() if level == "missing"}
    assert (done.returncode, done.stderr) == (1, "")
    assert re.search(r"aftermath\.lab\.setup.*qemu-system-x86, qemu-utils", missing["QEMU"])
    assert re.search(r"install .*mmdebstrap", missing["Image builds"])
    assert "XDG_CACHE_HOME" in missing["Cache folder"]


def test_a_controller_without_apt_is_told_what_it_can_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", path_without_apt(tmp_path / "bin"))
    done = aftermath("doctor")
    found = diagnoses(done)
    assert (done.returncode, found["Image builds"][0], found["Mirrors"][0]) == (0, "note", "ok"), done.stdout
    assert found["Can run"][1].startswith("Imported disks under qemu")
    assert "Debian" not in found["Can run"][1]


def test_programs_that_are_installed_and_would_fail_are_not_ok(tmp_path, monkeypatch):
    (tmp_path / "podman").write_text("#!/bin/sh\necho 'cannot open the storage' >&2; exit 125")
    (tmp_path / "podman").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    (tmp_path / "all.yml").write_text("aftermath_qemu: {accelerator: tcg, cpu: Pentium9}\nother: variables")
    done = aftermath("doctor", str(tmp_path / "all.yml"))
    found = diagnoses(done)
    assert (done.returncode, found["QEMU"][0], found["Podman"][0]) == (1, "missing", "note")
    assert "Pentium9" in found["QEMU"][1]
    assert ("needs root" if os.geteuid() else "cannot open the storage") in found["Podman"][1]
    assert "aftermath_qemu asks for it" in found["Accelerator"][1]
