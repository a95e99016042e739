"""A user's own OCI image as nodes, on a controller without apt."""

import shutil

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.cache import locate
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import image_check
from support.conformance import check_image
from support.lab import running_lab
from support.no_apt import path_without_apt
from support.oci import debian_layer, layer, write_archive
from support.playbook import evaluate, write_files
from support.podman import podman

SITE = {
    "usr/local/bin/beat": "#!/bin/sh\nmkdir -p /opt/beat\nwhile sleep 1; do date +%s >/opt/beat/pulse; done\n",
    "etc/systemd/system/beat.service": "[Service]\nExecStart=/usr/local/bin/beat\n",
    "etc/systemd/system/multi-user.target.wants/beat.service": "-> ../beat.service",
}
TASK = {
    "task/task.yml": "{instruction: Write it., networks: {lan: 10.9.0.0/24}, expect: {paths: [/etc/site.conf]}, nodes: "
    "{node1: {networks: {lan: 10.9.0.1}}, peer: {role: witness, networks: {lan: 10.9.0.2}}}}",
    "task/checks.py": "def test_written(nodes):\n    assert nodes['node1'].run('cat /etc/site.conf').succeeded\n"
    "    assert nodes['peer'].run('ping -c 1 -w 20 node1').succeeded\n",
    "task/solutions/reference.yml": "- {node: node1, run: echo blue >/etc/site.conf; cp /etc/hosts /etc/hosts.bak}\n",
}


@pytest.fixture(scope="module")
def definition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    write_archive(folder / "site.tar", [debian_layer(folder / "1.tar"), layer(folder / "2.tar", SITE)])
    (path := folder / "site.yml").write_text(f"container: site.tar\nmirrors: {load_mirrors().urls}\n")
    yield path
    cached = locate(load_definition(path), load_mirrors()).folder
    for note in cached.glob("podman-*/name"):
        podman("rmi", note.read_text().strip())
    shutil.rmtree(cached)
    shutil.rmtree(folder)


def test_it_passes_its_check_learns_its_noise_and_serves_a_trial(definition, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", path_without_apt(tmp_path / "bin"))
    check_image(definition, "--run-dir", tmp_path / "check")
    learnt = yaml.safe_load((locate(load_definition(definition), load_mirrors()).folder / "noise.yml").read_text())
    (rule,) = [it for it in learnt if "/opt/beat/pulse" in it["subjects"]]
    assert "beat.service" in rule["reason"]

    cwd = write_files(tmp_path, TASK)
    played = evaluate(cwd=cwd, task="task", agent="replay", image=str(definition), provider="podman", prove=False)
    assert played.findings == {("residue.file", "node1", "/etc/hosts.bak")}, played.output
    assert (played.requirements, played.result["gaps"]) == ({"test_written": (True, True)}, [])
    assert [it["subjects"] for it in played.trial["nodes"]["node1"]["image_noise"]] == [it["subjects"] for it in learnt]


def test_the_check_takes_no_package_from_a_source_that_is_exempt_from_signatures():
    unsigned = """set -e; mkdir -p /srv/repo /tmp/hello/DEBIAN; cd /srv/repo
printf 'Package: hello\\nVersion: 1\\nArchitecture: all\\nMaintainer: a\\nDescription: b\\n' >/tmp/hello/DEBIAN/control
dpkg-deb -b /tmp/hello .; apt-ftparchive packages . >Packages
echo 'deb [trusted=yes] file:/srv/repo ./' >/etc/apt/sources.list"""
    with running_lab(LabSpec(provider="podman", nodes={"node1": {}})) as lab:
        assert lab.run("node1", unsigned).status == 0
        said = lab.run("node1", "/bin/sh", image_check._script("image_package.sh")).stdout.decode()
        assert said.splitlines()[-1] == "failed apt installed none of: hello tree ed."
        assert "unauthenticated" in said
        assert lab.run("node1", "apt-get -y install hello").status == 0
