import socketserver
import subprocess
import threading

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._checks.runner import run_checks
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.location import lab_path
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError, NodeUnreachableError
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.wire import SOCKET_NAME, Message, receive
from support.playbook import write_files

LAB = "0123456789ab"
NODES = ("node1", "dead", "hung", "faulty", "dead_witness")


class StandIn(socketserver.StreamRequestHandler):
    """A supervisor whose node1 is a local shell, and whose other nodes fail as their names say."""

    def handle(self):
        request = receive(self.rfile).fields["arguments"]
        if request["node"].startswith("dead"):
            reply = Message.of_error(NodeUnreachableError("It does not answer."))
        elif request["node"] == "faulty":
            reply = Message.of_error(HarnessError("The channel broke."))
        elif request["node"] == "hung":
            reply = Message({"status": None, "truncated": False}, [b"", b""])
        else:
            done = subprocess.run(request["command"], shell=True, capture_output=True, cwd=self.server.folder)
            reply = Message({"status": done.returncode, "truncated": False}, [done.stdout, done.stderr])
        self.wfile.writelines(reply.encode())


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    """Runs a `checks.py` against the stand-in, and returns its verdicts by id."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        lab_path(LAB).mkdir(parents=True)
        patch.chdir(lab_path(LAB))
        with socketserver.UnixStreamServer(SOCKET_NAME, StandIn) as server:
            server.folder = tmp_path_factory.mktemp("node1")
            threading.Thread(target=server.serve_forever, args=(0.05,)).start()

            def check(source, folder=None, **options):
                folder = write_files(folder or tmp_path_factory.mktemp("task"), {"checks.py": source})
                runs = run_checks(folder / "checks.py", LAB, "after", nodes=NODES, witnesses=NODES[-1:], **options)
                return {run.id: run for run in runs}

            yield check
            server.shutdown()
