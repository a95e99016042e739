"""Forks of a node with further networks and disks, one after another."""

from support.provider import provider_lab

LAYOUT = {
    "networks": {"lan": "10.0.1.0/24", "back": "10.0.2.0/24"},
    "nodes": {
        "node1": {"networks": {"lan": "10.0.1.1", "back": "10.0.2.1"}, "disks": [1]},
        "node2": {"networks": {"lan": "10.0.1.2"}},
    },
}


def test_a_fork_has_all_that_the_node_had_and_touches_neither_it_nor_its_peers():
    async def on_a_fork(command):
        async with lab.provider.fork("node1", lab.folder / "no-proxy") as fork:
            return (await fork.run(command)).stdout.decode().split()

    with provider_lab(LAYOUT) as lab:
        lab.settle()
        for mark in ("one", "two", "six"):
            lab.sh(f"echo {mark} | tee /dev/vdb >/srv/mark; sync; echo 3 >/proc/sys/vm/drop_caches")
            look = "head -c 4 /dev/vdb; cat /srv/mark; ping -c 1 -w 3 node2 >/dev/null; echo $?"
            assert lab.call(on_a_fork(f"{look}; echo bad | tee /dev/vdb >/srv/mark; sync")) == [mark, mark, "1"]
            assert lab.sh(look).split() == [mark, mark, "0"]


def test_a_fork_of_a_saved_labs_clone_has_what_was_written_before_and_after_the_save(tmp_path):
    async def on_a_fork(command):
        async with lab.provider.fork("node1", lab.folder / "no-proxy") as fork:
            return (await fork.run(command)).stdout.decode().split()

    with provider_lab(LAYOUT) as lab:
        lab.settle()
        lab.sh("echo one | tee /dev/vdb >/srv/before; sync; echo 3 >/proc/sys/vm/drop_caches")
        lab.call(lab.provider.save(tmp_path))
    assert 0 < sum(disk.stat().st_blocks for disk in tmp_path.glob("node1/disk*")) * 512 < 2**24
    with provider_lab(LAYOUT, saved=tmp_path) as lab:
        lab.settle()
        lab.sh("echo two >/srv/after; sync; echo 3 >/proc/sys/vm/drop_caches; ping -c 1 -w 3 node2")
        assert lab.call(on_a_fork("head -c 4 /dev/vdb; cat /srv/before /srv/after")) == ["one", "one", "two"]
