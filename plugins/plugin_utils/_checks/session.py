"""The process in which pytest runs. It reads its request on stdin and reports on stdout."""

from __future__ import annotations

import json
import os
import sys

import pytest

from .._supervisor.client import LabClient
from .backend import Nodes
from .plugin import Requirements
from .relay import Relay

_UNUSED_PLUGINS = (
    "cacheprovider",
    "doctest",
    "faulthandler",
    "junitxml",
    "pastebin",
    "stepwise",
    "unraisableexception",
)
_OPTIONS = (
    *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS),
    f"--config-file={os.devnull}",
    "--rootdir=.",
    "--confcutdir=.",
    "--import-mode=importlib",
    "--capture=no",
    "--tb=line",
    "--strict-markers",
    "--continue-on-collection-errors",
    # A value that pytest has cut short might no longer be recognised as a secret.
    "--override-ini=verbosity_assertions=2",
    # `return a == b` and `assert (a, "why")` would always pass.
    "-Werror::pytest.PytestReturnNotNoneWarning",
    "-Werror:assertion is always true:pytest.PytestAssertRewriteWarning",
)


def main() -> None:
    request = json.load(sys.stdin)
    lab = LabClient(request["lab"]) if isinstance(request["lab"], str) else Relay(request["lab"])
    nodes = Nodes(lab, request["nodes"], request["witnesses"], set(request["down"]))
    sys.dont_write_bytecode = True
    sys.path.append(os.getcwd())  # for the task's own helper modules
    with os.fdopen(os.dup(sys.stdout.fileno()), "w") as report:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        plugin = Requirements(nodes, report, disruptive=request["disruptive"], questions=request["questions"])
        plugin.tell(started=True)
        status = pytest.main([*_OPTIONS, f"./{request['file']}"], plugins=[plugin])
        plugin.tell(ended=int(status), fault=nodes.fault)
    os._exit(0)  # without waiting for threads that a check left running
