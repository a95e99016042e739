"""From a watcher's lines to its record. tests/vm/test_evidence.py has the real watcher."""

import asyncio
from io import BytesIO

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.knowledge import Knowledge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Actor, Watch
from ansible_collections.aftermath.lab.plugins.plugin_utils._watch import events as events_module
from ansible_collections.aftermath.lab.plugins.plugin_utils._watch.events import Events
from ansible_collections.aftermath.lab.plugins.plugin_utils._watch.listener import NodeListener

MASKS = {"writes": 2, "chmods": 4, "opens": 0x20, "creates": 0x100, "deletes": 0x200, "runs": 0x1020}
# Process 10 is the shell of command 1, and 20 is a service.
BOOT = "F 0 1; F 1 10; L 10 1; F 1 20; U 20 /system.slice/app.service"
SHELL = Actor("command", "1")


def lines(text):
    """`10 writes /a` stands for a file event."""
    for line in filter(None, map(str.strip, text.split(";"))):
        pid, word, *path = [*line.split(" ", 2), ""]
        yield (f"{MASKS[word]} {pid} {path[0]}" if word in MASKS else line).encode()


def record(during, after=""):
    events = Events(Knowledge.built_in())
    events.jobs["job0"] = "nightly"
    for text in (f"{BOOT}; {during}", after):
        for line in lines(text):
            events.add(line)
        events.handing_over = False
    return events.record()


def writers(watch, path="/a"):
    return [watch.actors[number] for number in watch.wrote.get(path, ())]


APT = "F 10 11; X 11; 11 runs /usr/bin/apt-get"


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("10 writes /a", {"origin": "command", "name": "1", "tool": "", "installer": ""}),
        ("F 10 11; F 11 12; E 11; 12 writes /a", {"origin": "command", "name": "1"}),
        ("F 10 11; 11 runs /usr/bin/sudo; 11 runs /usr/bin/tee; 11 writes /a", {"tool": "/usr/bin/tee"}),
        ("F 10 11; 11 runs /usr/bin/make; F 11 12; 12 runs /usr/bin/cp; 12 writes /a", {"tool": "/usr/bin/make"}),
        ("10 writes /run.sh; F 10 11; 11 runs /run.sh; 11 writes /a", {"script": "/run.sh", "tool": ""}),
        (f"{APT}; F 11 12; 12 writes /a", {"installer": "manager"}),
        (f"{APT}; F 11 12; 12 runs /var/lib/dpkg/info/a.postinst; 12 writes /a", {"installer": "script"}),
        (f"{APT}; F 10 12; 12 writes /a", {"name": "1", "installer": ""}),
        # The shell itself becomes the package manager, after it has started a job, or before its own child.
        ("F 10 11; X 10; 10 runs /usr/bin/dpkg; F 11 12; 12 runs /bin/cp; 12 writes /a", {"installer": ""}),
        ("X 10; F 10 11; 10 runs /usr/bin/dpkg; 11 writes /a", {"installer": "manager"}),
        ("20 writes /a", {"origin": "unit", "name": "app.service", "forked": False}),
        ("F 20 21; 21 writes /a", {"origin": "unit", "name": "app.service", "forked": True}),
        (
            "F 1 30; U 30 /user.slice/user@5.service/app.slice/b.service; 30 writes /a",
            {"name": "user@5.service/b.service"},
        ),
        ("F 1 30; 30 writes /a", {"origin": "system"}),
        ("F 10 11; L 11 probe; 11 writes /a", {"origin": "command", "name": "1"}),
        ("F 10 11; E 11; F 20 11; 11 writes /a", {"origin": "unit"}),
    ],
)
def test_the_author(text, fields):
    (actor,) = writers(record(text))
    assert {name: getattr(actor, name) for name in fields} == fields


@pytest.mark.parametrize(
    "text",
    [
        "F 1 30; L 30 probe; F 30 31; 31 writes /a",
        "99 writes /a",
        "10 opens /a",
        "10 creates /a; 10 deletes /a",
        "10 writes /a; 10 creates /a; 10 deletes /a",
    ],
    ids=["a probe", "outside the node", "only read", "came and went", "as a container tells it"],
)
def test_no_author(text):
    assert record(text).wrote == {}


def test_removing_an_old_file_and_changing_a_mode_are_told_apart():
    watch = record("10 deletes /a; 10 chmods /b")
    assert (writers(watch), list(watch.wrote), list(watch.altered)) == ([SHELL], ["/a"], ["/b"])


def test_an_old_file_keeps_its_remover_although_another_came_and_went_in_its_place():
    assert writers(record(f"10 deletes /a; {MASKS['creates'] | MASKS['deletes']} 10 /a")) == [SHELL]


def test_many_later_writers_do_not_crowd_out_the_agent():
    others = "; ".join(f"F 1 {pid}; U {pid} /s{pid}.service; {pid} writes /a" for pid in range(30, 50))
    found = writers(record(f"10 writes /a; {others}"))
    assert (found[0], len(found)) == (SHELL, 4)


def test_any_name_survives_the_line_and_the_file(tmp_path):
    record("10 writes /a b%0a%25%ff").write(tmp_path / "watch")
    assert list(Watch.read(tmp_path / "watch").wrote) == [events_module.name_text(b"/a b\n%\xff")]
    (tmp_path / "watch").write_bytes((tmp_path / "watch").read_bytes()[:-9])
    with pytest.raises(InputError, match="is damaged"):
        Watch.read(tmp_path / "watch")


def test_use_is_by_units_jobs_and_checks_but_not_by_what_the_agent_left_running():
    after = """
        20 opens /conf; 20 runs /helper; 20 writes /data/x; 20 creates /spool/y; 20 deletes /spool/y; 10 opens /own;
        F 1 30; L 30 job0; F 30 31; 31 opens /list;
        F 1 40; L 40 check; 40 opens /page; F 1 50; L 50 probe; 50 opens /all
    """
    watch = record("", after)
    assert {it.by.name: (it.read, it.ran, it.wrote) for it in watch.uses} == {
        "app.service": (["/conf"], ["/helper"], ["/data/x", "/spool"]),
        "nightly": (["/list"], [], []),
        "check": (["/page"], [], []),
    }
    assert watch.wrote == {}


def test_what_a_scanner_reads_is_no_use():
    (use,) = record("", "20 opens /conf; 20 opens /etc/issue.net; 20 opens /etc/skel/.profile").uses
    assert (use.scans, use.read) == (True, [])


def greeted():
    listener, line = NodeListener(Knowledge.built_in(), sees_boots=True), BytesIO()
    listener.hear(b"\nH 1000\nM /\nR 0\n" + b"\n".join(lines(f"{BOOT}; 10 writes /a")) + b"\n", line)
    assert line.getvalue() == b"go 995\n"
    return listener, line


def catch_up(listener, labels, meanwhile):
    async def both():
        waiting = asyncio.create_task(listener.catch_up(labels))
        await asyncio.sleep(0)
        meanwhile()
        await asyncio.wait_for(waiting, 60)

    asyncio.run(both())
    return listener.record(saw_jobs=False)


def test_lines_may_be_cut_anywhere_and_a_boot_forgets_the_processes():
    listener, line = greeted()
    for byte in b"2 10 /b\nF 1\nH 5000\n2 10 /c\n":
        listener.hear(bytes([byte]), line)
    watch = catch_up(listener, ["1"], lambda: listener.hear(b"S\n", line))
    assert (watch.failure, list(watch.wrote), line.getvalue()) == (None, ["/a", "/b"], b"go 995\ngo 995\nsync\n")


def test_a_watcher_that_missed_a_command_has_failed():
    listener, line = greeted()
    watch = catch_up(listener, ["1", "2"], lambda: listener.hear(b"S\n", line))
    assert (watch.failure, watch.wrote) == ("it was not running during command 2", {})


@pytest.mark.parametrize("is_early", [True, False])
def test_a_watcher_that_has_ended_is_not_waited_for(is_early):
    listener, line = greeted()
    if is_early:
        listener.lose(line)
    assert catch_up(listener, [], lambda: listener.lose(line)).failure == "it was killed"


@pytest.mark.parametrize(("handing_over", "failure"), [(False, None), (True, "it was killed")])
def test_a_check_may_leave_the_power_off(handing_over, failure):
    listener, line = greeted()
    listener.events.handing_over = handing_over

    async def cut():
        asyncio.get_running_loop().call_soon(listener.hear, b"S\n", line)
        await listener.let_go()
        listener.lose(line)
        await listener.catch_up()

    asyncio.run(cut())
    watch = listener.record(saw_jobs=True)
    assert (watch.failure, watch.saw_jobs) == (failure, handing_over)


def test_the_next_boot_makes_up_for_a_watcher_that_has_ended():
    listener, old = greeted()
    listener.lose(old)
    listener.expect()
    listener.hear(b"\nH 2000\nR 0\n", line := BytesIO())
    listener.lose(old)
    assert catch_up(listener, ["1"], lambda: listener.hear(b"S\n", line)).failure is None


@pytest.mark.parametrize(("said", "failure"), [(b"! too fast\n", "too fast"), (b"2 10 /b\n2 10 /c\n", "files were")])
def test_an_overflow_leaves_no_half_record(monkeypatch, said, failure):
    monkeypatch.setattr(events_module, "MAX_PATHS", 2)
    listener, line = greeted()
    listener.hear(said, line)
    watch = listener.record(saw_jobs=False)
    assert (failure in watch.failure, watch.wrote, line.getvalue()[-4:]) == (True, {}, b"end\n")
