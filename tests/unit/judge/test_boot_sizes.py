import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.trace import Command, encode
from support.verifier import counting

RESERVE = "vm.user_reserve_kbytes"


def change(world, key, before, after, boot="next"):
    world.state.sysctls[key] = before
    world.begin().state.sysctls[key] = after
    world.now.header.boot_id = boot or world.now.header.boot_id
    return world


def subjects(result):
    return {subject for _, subject in counting(result)}


@pytest.mark.parametrize(
    ("key", "before", "after"),
    [
        (RESERVE, "14563", "14559"),
        ("kernel.threads-max", "3686", "3650"),
        ("user.max_net_namespaces", "1843", "1825"),
        ("net.ipv4.tcp_mem", "5481 7309 10962", "5478 7305 10956"),
        ("net.ipv4.tcp_rmem", "4096 131072 3742624", "4096 131072 3740000"),
    ],
)
def test_a_limit_that_a_boot_sizes_anew_is_no_finding(world, key, before, after):
    assert subjects(change(world, key, before, after).judge()) == set()


@pytest.mark.parametrize(
    ("key", "before", "after", "boot"),
    [
        (RESERVE, "14563", "14559", None),
        (RESERVE, "14563", "131072", "next"),
        ("net.ipv4.tcp_rmem", "4096 131072 3742624", "8192 131072 3742624", "next"),
        ("vm.swappiness", "60", "59", "next"),
    ],
    ids=["same boot", "far", "one of three", "another key"],
)
def test_what_no_boot_explains_is_a_finding(world, key, before, after, boot):
    assert subjects(change(world, key, before, after, boot).judge()) == {key}


def test_a_saved_limit_is_a_finding_however_near(world):
    change(world, RESERVE, "14563", "14500").write("/etc/sysctl.d/reserve.conf", f"{RESERVE} = 14500")
    assert subjects(world.judge()) == {RESERVE}


def test_a_commanded_limit_is_a_finding_however_near(world):
    run = change(world, RESERVE, "14563", "14500").store()
    run.trace_file.write_bytes(encode(Command(id=1, node="node1", command=f"sysctl -w {RESERVE}=14500", started=1.0)))
    assert subjects(judge_and_store(run)) == {RESERVE}
