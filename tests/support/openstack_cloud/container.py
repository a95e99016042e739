"""Building and running the container. Both need root."""

import asyncio
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import Proxy, load_egress, load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.entries import digest_of, ensure_entry
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.programs import dying_with_us
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import cache_folder
from support.leftovers import wait_for

INSIDE = Path(__file__).with_name("inside")
PACKAGES = (
    "python3-keystone,glance-common,placement-common,neutron-common,nova-common,"
    "python3-pymysql,mariadb-server,rabbitmq-server,iproute2"
)
UNSHARE = ("unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc")


def _cached(name, key, make):
    folder = cache_folder() / "tests" / f"openstack-{name}-{digest_of(key)[:12]}"

    # An entry holds only files, so it is just the sign that the tree beside it is whole.
    tree = folder.with_suffix(".tree")

    async def fill(_):
        shutil.rmtree(tree, ignore_errors=True)
        tree.mkdir()
        await make(tree)

    asyncio.run(ensure_entry(folder, fill, lambda: None))
    return tree


async def _run(*command):
    process = await asyncio.create_subprocess_exec(
        *dying_with_us(*map(str, command)), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output, _ = await process.communicate()
    assert process.returncode == 0, output.decode(errors="replace")[-4000:]


async def _install(root):
    mirrors = load_mirrors()
    async with Proxy(load_egress().for_build(), mirrors) as proxy:
        port = await proxy.listen_tcp("build", mirrors.urls)
        await _run(
            *UNSHARE,
            *("mmdebstrap", "--mode=root", "--variant=apt", f"--include={PACKAGES}", "--dpkgopt=force-unsafe-io"),
            f'--aptopt=Acquire::http::Proxy "http://127.0.0.1:{port}"',
            *("bookworm", root, f"deb {mirrors.debian.url} bookworm main"),
        )


def _inside(root, state, script):
    return [*UNSHARE, "--net", "--uts", "--ipc", "sh", str(INSIDE / "enter.sh"), str(root), str(state), script]


@contextmanager
def running_container():
    """Yield a folder with a Unix socket for each service, `log/` and `servers/`. Each run has fresh databases."""
    root = _cached("root", PACKAGES, _install)
    recipe = [PACKAGES, (INSIDE / "initialise.sh").read_text()]
    databases = _cached("databases", recipe, lambda state: _run(*_inside(root, state, "initialise.sh")))
    with tempfile.TemporaryDirectory(prefix="cloud") as name:
        state = Path(shutil.copytree(databases, name, dirs_exist_ok=True))
        state.chmod(0o700)
        with (state / "log" / "start").open("w") as log:
            command = dying_with_us(*_inside(root, state, "run.sh"))
            container = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            wait_for(lambda: (state / "ready").exists() or container.poll() is not None, 900)
            logs = "".join(f"\n== {path.name}\n{path.read_text()[-1500:]}" for path in sorted(state.glob("log/*")))
            assert (state / "ready").exists(), logs
            yield state
        finally:
            # When the namespace's first process ends, the kernel ends all others before unshare returns.
            with suppress(psutil.NoSuchProcess):
                for first in psutil.Process(container.pid).children():
                    first.kill()
            container.wait()
