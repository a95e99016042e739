"""The watcher of a guest, which talks through a serial port and gets its events by name."""

from ansible_collections.aftermath.lab.plugins.plugin_utils._model.watch import Watch
from support.lab import running_lab, sh
from support.verifier import new_run, record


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
