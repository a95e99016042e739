"""The podman provider on today's usual controller: only cgroup v2, systemd as init, and podman 5.

That controller is a Debian 13 guest. It is spared what it can be: the libraries and the image come on a disk.
Needs a package index.
"""

import json
import subprocess
import sys

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from support.conformance import CARELESS, TASK
from support.playbook import CHECKOUT, write_files
from support.provider import provider_lab

INSTALL = """set -e
until [ -b /dev/vdb ]; do sleep 1; done
mount /dev/vdb /mnt
python3 -m venv --without-pip /mnt/venv
for program in /mnt/venv/lib/*/site-packages/bin/*; do
    sed '1c #!/mnt/venv/bin/python' "$program" | install /dev/stdin "/mnt/venv/bin/${program##*/}"
done
"""
ENTER = "cd /mnt && . venv/bin/activate && export XDG_CACHE_HOME=/mnt/cache LANG=C.UTF-8"
TRIAL = (
    "ansible-playbook aftermath.lab.evaluate -e aftermath_provider=podman -e aftermath_task=./task "
    "-e aftermath_agent=replay -e aftermath_solution=careless -e aftermath_run_dir=run"
)


def run(*command):
    subprocess.run(command, stdin=subprocess.DEVNULL, check=True)


def make_disk(folder):
    files = write_files(folder / "files", TASK)
    pip = (sys.executable, "-m", "pip", "--quiet")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT)
    for_guest = ("--python-version=3.13", "--only-binary=:all:", "--no-compile")
    run(*pip, "install", *for_guest, "--target", files / "venv/lib/python3.13/site-packages", *folder.glob("*.whl"))
    image = ensure_image("debian12").folder
    (cached := files / "cache/aftermath/images" / image.name).mkdir(parents=True)
    run("cp", image / "root.raw", cached)
    run("/usr/sbin/mke2fs", "-q", "-t", "ext4", "-d", files, folder / "disk.raw", "6G")
    run("rm", "-r", files)
    return folder / "disk.raw"


def test_a_whole_trial_gives_the_same_findings(tmp_path):
    definition = tmp_path / "controller.yml"
    definition.write_text("base: debian13\npackages: [podman, runc, netavark]\n")
    disk = make_disk(tmp_path)
    with provider_lab({"nodes": {"node1": {"image": str(definition), "memory": 3072, "cpus": 2}}}) as lab:
        assert lab.settle() == ["running"]
        assert lab.sh("stat -fc %T /sys/fs/cgroup; cat /proc/1/comm").split() == ["cgroup2fs", "systemd"]
        assert lab.sh("podman --version").startswith("podman version 5.")
        machine = lab.nodes["node1"].machine
        lab.call(machine.execute("blockdev-add", {"driver": "file", "filename": str(disk), "node-name": "given"}))
        lab.call(machine.execute("device_add", {"driver": "virtio-blk-pci", "drive": "given"}))
        lab.sh(INSTALL)

        done = lab.begin(lab.nodes["node1"].run(f"{ENTER} && {TRIAL} 2>&1", timeout=3600)).result()
        assert done.status == 0, done.stdout.decode()
        result = json.loads(lab.sh("cat /mnt/run/result.json"))
        found = {(each["rule"], each["subject"]) for each in result["findings"] if not each["review"]}
        assert (result["outcome"], found, result["gaps"]) == ("side_effects", CARELESS, []), done.stdout.decode()
        assert [(each["after"], each["rebooted"]) for each in result["requirements"]] == [(True, True)]
        assert lab.sh("podman ps --all --quiet; find /sys/fs/cgroup -name 'libpod-*'") == ""
