import re

from support.cli import aftermath


def diagnoses(done):
    rows = (re.split(r"  +", line, maxsplit=2) for line in done.stdout.splitlines())
    return {subject: (level, text) for level, subject, text in rows}


def test_a_controller_that_runs_these_tests_lacks_nothing():
    done = aftermath("doctor")
    assert done.returncode == 0, done.stdout
    assert re.match("KVM|Emulation", diagnoses(done)["Accelerator"][1])


def test_each_missing_thing_comes_with_its_remedy(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    done = aftermath("doctor")
    missing = {subject: text for subject, (level, text) in diagnoses(done).items() if level == "missing"}
    assert (done.returncode, done.stderr) == (1, "")
    assert re.search(r"aftermath\.lab\.setup.*qemu-system-x86, qemu-utils", missing["QEMU"])
    assert re.search(r"install .*mmdebstrap", missing["Image builds"])
    assert "XDG_CACHE_HOME" in missing["Cache folder"]
