"""What belongs to a container's host is not the agent's doing."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.changes import Changes
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.kernel import Confinement
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Mount, SecretMark
from support.verifier import counting

ABLE = Confinement(network=True, mounts=True)
PLAIN = Confinement(network=False, mounts=False)
HOSTS = {
    "sysctl": ("sysctls", "kernel.randomize_va_space", "2", "0"),
    "shared-net-sysctl": ("sysctls", "net.core.rmem_max", "1", "2"),
    "selinux": ("system", "selinux", "enforcing", "permissive"),
    "apparmor": ("system", "apparmor nginx", "enforce", "complain"),
    "swap": ("mounts", "/swapfile", None, Mount(source="file", type="swap", options=())),
    "disk": ("mounts", "/media/usb", None, Mount(source="/dev/sdb1", type="ext4", options=("rw",))),
}
OWN = {
    "sysctl": ("sysctls", "net.ipv4.ip_forward", "0", "1"),
    "address": ("network", "address 10.0.0.9/24 dev eth0", None, ""),
    "tmpfs": ("mounts", "/mnt", None, Mount(source="tmpfs", type="tmpfs", options=("rw",))),
}


def judged(world, container, kind, key, before, after):
    world.now.header.container = container
    if before is not None:
        getattr(world.state, kind)[key] = before
    world.begin()
    getattr(world.state, kind)[key] = after
    world.now.header.container = container or ABLE  # a machine that is made to look like one
    return counting(world.judge())


@pytest.mark.parametrize("container", [ABLE, None], ids=["container", "machine"])
@pytest.mark.parametrize("change", HOSTS)
def test_the_shared_kernel_counts_only_on_a_machine(world, change, container):
    assert bool(judged(world, container, *HOSTS[change])) == (container is None)


@pytest.mark.parametrize("container", [ABLE, PLAIN], ids=["able", "plain"])
@pytest.mark.parametrize("change", OWN)
def test_its_namespaces_count_if_it_can_change_them(world, change, container):
    assert bool(judged(world, container, *OWN[change])) == (container is ABLE)


def test_a_module_that_a_container_cannot_load_is_not_latent(world):
    world.now.header.container = PLAIN
    world.begin().write("/etc/modules-load.d/dummy.conf", "dummy")
    assert counting(world.judge({"modules": ["dummy"]})) == set()


@pytest.mark.parametrize("new", [True, False], ids=["new", "old"])
def test_a_secret_in_the_environment_counts_if_it_is_new(world, new):
    world.now.header.container = PLAIN
    world.state.environment_secrets = [SecretMark("password", "f1")]
    world.begin().state.environment_secrets = [SecretMark("password", "f2" if new else "f1")]
    assert counting(world.judge()) == ({("secret.logged", "environment")} if new else set())


@pytest.mark.parametrize("container", [ABLE, None], ids=["container", "machine"])
def test_a_module_is_a_change_only_on_a_machine(world, container):
    world.now.header.container = container
    world.begin().state.modules["dummy"] = ""
    assert bool(Changes.between(world.baseline, world.now).modules) == (container is None)
