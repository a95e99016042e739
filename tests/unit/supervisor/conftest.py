import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab import provider
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import BuiltImage
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import collection_root
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor import client

FAULTY = "support.faulty:FaultyProvider"


@pytest.fixture(scope="session")
def other_copy(tmp_path_factory):
    """A copy of the collection that Python cannot find, as one from ansible-galaxy. Only it has the faulty provider."""
    plugins = tmp_path_factory.mktemp("galaxy") / "ansible_collections/aftermath/lab/plugins"
    shutil.copytree(collection_root() / "plugins", plugins)
    with open(plugins / "plugin_utils/_lab/provider.py", "a") as source:
        source.write(f"\nPROVIDERS['faulty'] = {FAULTY!r}\n")
    return plugins / "plugin_utils"


@pytest.fixture
def launch(other_copy, state_home, monkeypatch):
    """Launches real supervisors over the faulty provider."""
    monkeypatch.setattr(client, "__file__", str(other_copy / "_supervisor/client.py"))
    monkeypatch.setitem(provider.PROVIDERS, "faulty", FAULTY)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))

    def launch(*nodes, provider="faulty", **options):
        spec = LabSpec.model_validate({"provider": provider, "nodes": {name: {} for name in nodes or ["node1"]}})
        images = {"debian12": BuiltImage(name="debian12", digest="0", folder=other_copy, mirrors=[])}
        return client.LabClient.launch(spec, images, mirrors=load_mirrors("http://127.0.0.1/debian"), **options)

    return launch


@pytest.fixture
def owner():
    with subprocess.Popen(["sleep", "600"], env={}) as process:
        yield process
        process.kill()
