"""What the podman provider refuses before it starts anything."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.provider import load_provider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_task
from support.playbook import evaluate, write_files

PODMAN = load_provider("podman")


def task_with(folder, text):
    return load_task("task", write_files(folder, {"task/task.yml": f"instruction: Do it.\n{text}"}))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("expect: {modules: [dummy]}", r"modules on node1 \(dummy\)"),
        ("expect: {sysctls: [net.ipv4.conf.*.rp_filter, kernel.shmmax, vm.swappiness]}", r"\(vm.swappiness\)"),
        ("expect: {sysctls: [net.core.rmem_max]}", "rmem_max"),
        ("expect: {sysctls: ['**']}", "sysctls"),
        ("expect: {mounts: [swap]}", "mounts"),
        ("nodes: {edge: {role: router}}", "edge .* is a router"),
        ("nodes: {db: {disks: [1]}}", "db asks for further disks"),
    ],
    ids=["module", "sysctl", "shared-net-sysctl", "any-sysctl", "mount", "router", "disk"],
)
def test_a_task_that_needs_a_kernel_is_refused(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        PODMAN.check_task(task_with(tmp_path, text))


def test_the_plan_refuses_it_before_there_is_a_run(tmp_path):
    task_with(tmp_path, "expect: {modules: [dummy]}")
    played = evaluate(cwd=tmp_path, task="task", agent="nop", provider="podman")
    assert (played.status, played.run_dir) == (2, None)
    assert "in a container are the host's" in played.output


@pytest.mark.parametrize(
    ("layout", "words"),
    [
        ({"nodes": {"a": {"disks": [1]}}}, "further disks"),
        ({"nodes": {"a": {"memory": 8}}}, "8 MiB"),
        ({"nodes": {"a": {}}, "networks": {"lan": "198.19.0.0/16"}}, "overlaps"),
        ({"nodes": {"a": {}}}, "needs podman"),
    ],
    ids=["disks", "memory", "overlap", "no-podman"],
)
def test_a_lab_that_cannot_be_made_is_refused(tmp_path, monkeypatch, layout, words):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=words):
        PODMAN.check(LabSpec.model_validate(layout))


@pytest.mark.parametrize(
    "value",
    ["recreation", {"restart": "reboot"}, {"volume": []}, *({"volumes": [it]} for it in ("srv", "/a/..", "/run/a"))],
    ids=["no-mapping", "restart", "key", "relative", "root", "in-memory"],
)
def test_bad_settings_are_refused_by_name(tmp_path, value):
    with pytest.raises(InputError, match=r"^aftermath_podman"):
        PODMAN.read_settings(value, tmp_path)


def test_settings_have_defaults_and_one_spelling(tmp_path):
    assert PODMAN.read_settings(None, tmp_path) == {"restart": "restart", "volumes": []}
    typed = {"Restart": "Recreation", "volumes": ["/srv//a/"]}
    assert PODMAN.read_settings(typed, tmp_path) == {"restart": "recreation", "volumes": ["/srv/a"]}
