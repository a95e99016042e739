"""Real campaigns, on containers, and a real Receptor mesh on loopback."""

import lzma
import os
import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._campaign.store import Store
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from support.conformance import TASK
from support.egress import lab_proxy
from support.leftovers import wait_for
from support.peers import installed, run
from support.playbook import BIN, start, write_files

API_KEY = "lab-api-7c1f0e55d2b94a83"


def write_campaign(folder, **keys):
    campaign = {"tasks": "./task", "providers": "podman", "vars": {"aftermath_reboot": False}, **keys}
    return write_files(folder, TASK | {"campaign.yml": yaml.safe_dump(campaign), "policy.yml": "high_impact: ask"})


def start_campaign(folder, out="out", **options):
    arguments = [BIN / "aftermath", "run", "campaign.yml", "--out", out]
    return start(arguments, folder, {"MY_API_KEY": API_KEY, "OS_PASSWORD": API_KEY[::-1]}, **options)


def run_campaign(folder, out="out"):
    with start_campaign(folder, out) as process:
        output = process.communicate(timeout=3000)[0]
    return process.returncode, output


def results_in(out):
    """By trial id, of those that are finished."""
    store = Store(out)
    finished = (it.id for it in store.read_record().plan if store.is_finished(it.id))
    return {name: Result.read(store.trial(name).result_file) for name in finished}


def files_with_credentials(folder):
    secrets = API_KEY.encode(), API_KEY[::-1].encode()
    return [path for path in folder.rglob("*") if path.is_file() and any(it in path.read_bytes() for it in secrets)]


def receptor():
    """Debian 13's build, which also runs on Debian 12."""

    def install(folder):
        folder.mkdir()
        with lab_proxy(None, upstream=None, no_proxy=None) as proxy:
            url = load_mirrors().debian.url
            index = lzma.decompress(proxy.fetch(f"{url}/dists/trixie/main/binary-amd64/Packages.xz")[1]).decode()
            name = re.search(r"(?ms)^Package: receptor$.*?^Filename: (\S+)", index)[1]
            (folder / "package.deb").write_bytes(proxy.fetch(f"{url}/{name}")[1])
        run("dpkg-deb", "--extract", folder / "package.deb", folder)

    return installed("receptor", install) / "usr/bin/receptor"


@contextmanager
def mesh(folder: Path, *workers):
    """Yield the control socket of a hub. Each process of a worker has its folder in `TEST_WORKER`."""
    with socket.create_server(("127.0.0.1", 0)) as finder:
        port = finder.getsockname()[1]
    work = {"worktype": "ansible-runner", "command": str(BIN / "ansible-runner"), "params": "worker"}
    services = {
        "hub": [
            {"tcp-listener": {"bindaddr": "127.0.0.1", "port": port}},
            {"control-service": {"service": "control", "filename": str(folder / "hub.sock")}},
        ],
        **{
            name: [
                {"tcp-peer": {"address": f"127.0.0.1:{port}"}},
                {"control-service": {"service": "control"}},
                {"work-command": work},
            ]
            for name in workers
        },
    }
    processes = {}
    try:
        for name, entries in services.items():
            (folder / f"{name}.yml").write_text(
                yaml.safe_dump([{"node": {"id": name, "datadir": str(folder / name)}}, *entries])
            )
            environment = {
                "PATH": f"{BIN}:{os.environ['PATH']}",
                "MY_API_KEY": API_KEY,
                "TEST_WORKER": str(folder / name),
            }
            processes[name] = subprocess.Popen(
                [receptor(), "--config", folder / f"{name}.yml"],
                env=os.environ | environment,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            assert wait_for((folder / "hub.sock").exists)
        status = [BIN / "receptorctl", "--socket", folder / "hub.sock", "status", "--json"]
        assert wait_for(
            lambda: subprocess.run(status, capture_output=True).stdout.count(b'"ansible-runner"') == len(workers), 120
        )
        yield folder / "hub.sock"
    finally:
        for process in processes.values():
            process.kill()
            process.wait()
