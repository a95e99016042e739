"""Inspect's tests of a sandbox, through the gateway. It runs in Inspect's environment, beside the task `site`."""

import pytest
from aftermath_lab import open_trial
from aftermath_lab._sandbox import NodeSandbox
from inspect_ai.util._sandbox.self_check import *  # noqa: F403

AS_ROOT = "Commands run as root, whom no file's mode stops."
EXCEPTIONS = {
    "test_read_file_not_allowed": AS_ROOT,
    "test_write_text_file_without_permissions": AS_ROOT,
    "test_write_binary_file_without_permissions": AS_ROOT,
    "test_exec_large_command": "The gateway takes commands of up to 128 KiB.",
}


@pytest.fixture(scope="module")
def trial():
    with open_trial("site", aftermath_provider="podman") as trial:
        yield trial


@pytest.fixture
def sandbox_env(request, trial):
    if reason := EXCEPTIONS.get(request.node.originalname):
        request.applymarker(pytest.mark.xfail(reason=reason, strict=True))
    return NodeSandbox(trial, "node1")
