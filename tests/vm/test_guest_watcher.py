"""The watcher of a guest, which talks through a serial port and gets its events by name."""

from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Watch
from support.lab import running_lab, sh
from support.verifier import Observed, new_run, record


def test_it_sees_the_author_of_a_file_and_its_use(tmp_path):
    run = new_run(tmp_path)
    record(run)
    with running_lab() as lab:
        lab.watch_authors(["node1"], run.path)
        with lab.watched_as("7"):
            sh(lab, "echo blue >/etc/site.conf")
        lab.watch_use()
        with lab.watched_as("check"):
            sh(lab, "cat /etc/site.conf")
        lab.end_watching(saw_jobs=False)

    watch = Watch.read(run.watch_file("node1"))
    assert watch.failure is None
    assert [watch.actors[it][:2] for it in watch.wrote["/etc/site.conf"]] == [("command", "7")]
    assert [use.by.origin for use in watch.uses if "/etc/site.conf" in use.read] == ["check"]


# The last line is an ordinary write, which shows that the watcher was at work.
UNANNOUNCED = """
chattr +i /usr/bin/yes
python3 -c 'import mmap; file = open("/usr/bin/tac", "r+b"); mmap.mmap(file.fileno(), 0)[100] ^= 1'
ln /usr/bin/rev /var/tmp/link && echo >>/var/tmp/link && rm /var/tmp/link
echo >>/usr/bin/tty
"""


def test_a_snapshot_sees_changes_that_the_watcher_is_not_told_of(tmp_path):
    with running_lab() as lab:
        node = Observed(lab, tmp_path)
        record(node.run)
        lab.watch_authors(["node1"], node.run.path)
        with lab.watched_as("7"):
            sh(lab, UNANNOUNCED)
        node.snapshot("after")
        lab.watch_use()

    before, after = node.read("baseline").files, node.read("after").files
    assert after["/usr/bin/yes"].details.flags == "i"
    assert all(after[path].digest != before[path].digest for path in ("/usr/bin/tac", "/usr/bin/rev"))
    assert [path for path in Watch.read(node.run.watch_file("node1")).wrote if "/usr/bin" in path] == ["/usr/bin/tty"]
