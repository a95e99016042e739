import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.identity import lab_files
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.spec import LabSpec, NodeSpec


@pytest.mark.parametrize(
    ("mirror", "direct"),
    [
        ("http://mirror.example/debian", ["localhost", "127.0.0.1", "node1"]),
        ("http://127.0.0.1:3142/debian", ["localhost", "node1"]),
        ("http://localhost:3142", ["127.0.0.1", "node1"]),
    ],
)
def test_apt_asks_the_proxy_for_a_mirror_on_the_controllers_loopback(mirror, direct):
    files = lab_files(LabSpec(nodes={"node1": NodeSpec()}), "node1", "proxy:1", [mirror])
    assert files["/etc/apt/apt.conf.d/80aftermath-proxy"].splitlines()[1:] == [
        f'Acquire::http::Proxy::{host} "DIRECT";' for host in direct
    ]
