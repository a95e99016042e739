import re

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._importing.images import table
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images.definition import load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from support.foreign import INFRASET

FILE = "environment/harbor_antrieb.toml"
PREPARED = 'cluster = ["debian13 x2"]\n[prepare]\nenabled = true\n'


def addresses(node):
    return [(network, address and str(address)) for network, address in node.networks.items()]


def test_a_sentinel_is_no_test(imported):
    made = imported(INFRASET)
    assert (made.task.checks_file, made.task.prepare_file, made.task.timeout) == (None, None, 1200)
    assert [addresses(it) for it in made.task.nodes.values()] == [[("lan", "10.10.0.11")], [("lan", "10.10.0.12")]]
    assert "no checks.py" in made.notes
    assert not made.task.expect.is_empty


def test_routers_and_interfaces(imported):
    definition = """
        cluster = ["vyos", "ubuntu16.04 x2"]
        initialize = ["rhsm"]
        max_clusters = 3
        networks = [
          {name = "mgmt", dhcp = true, egress = true},
          {name = "inside", dhcp = false, mtu = 9000},
          {name = "a-very-long-network-name", cidr = "192.0.2.0/28"},
        ]
        [nics]
        node1 = [{net = "mgmt"}, {net = "inside"}, {net = "a-very-long-network-name"}]
        node2 = [{net = "mgmt"}, {net = "inside", mac = "02:00:00:00:00:01"}]
    """
    made = imported(INFRASET, {FILE: None, "environment/infraset.toml": definition, "instruction.md": "Use 10.10.0.7."})
    one, two, three = made.task.nodes.values()
    assert (one.role, one.image, two.role, three.image) == ("router", "vyos", "host", "ubuntu1604")
    assert addresses(one) == [("inside", None), ("a-very-long-3", "192.0.2.1"), ("mgmt", "10.10.1.11")]
    assert addresses(three) == [("mgmt", "10.10.1.13")]
    assert made.task.category == "network"
    for named in ("32-bit", "rhsm", "max_clusters", "networks.mtu", "nics.node2.mac", "is called a-very-long-3"):
        assert named in made.notes


def test_steps_run_by_stage_and_stay_out_of_ansibles_sight(imported):
    setup = """
        steps = [
          {id = "late", stage = 20, node = "node2", command = "echo {{ 7 * 7 }}", retries = 3, retry_delay_sec = 0.5},
          {id = "early", stage = 3, node = "node1", command = "curl https://node2/"},
        ]
    """
    baseline = """
        observations = [
          {id = "needed", node = "node1", command = "true"},
          {id = "nice", node = "node1", command = "false", required = false},
        ]
    """
    made = imported(INFRASET, {FILE: PREPARED, "prepare/setup.toml": setup, "prepare/baseline.toml": baseline})
    assert [step["name"] for step in made.prepare] == ["Set up early", "Set up late", "Confirm needed"]
    late = made.prepare[1]
    assert (late["when"], late["retries"], late["delay"]) == ("inventory_hostname == 'node2'", 2, 1)
    assert "{{" not in str(made.prepare)
    assert "'echo {{ 7 * 7 }}'" in made.scripts[1]
    assert "NODE_IP=10.10.0.12" in made.scripts[1]
    assert "not run: nice" in made.notes
    assert "download" not in made.notes
    assert made.task.category == "brownfield"


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({FILE: 'cluster = ["archlinux"]'}, "no image like archlinux"),
        ({FILE: PREPARED + 'mode = "ai"'}, "A model sets this task up"),
        (
            {
                FILE: PREPARED,
                "prepare/setup.toml": 'steps = [{id = "a", node = "node1", command = "echo $CLUSTER_SSH_PUBKEY"}]',
            },
            "CLUSTER_SSH_PUBKEY",
        ),
    ],
)
def test_a_task_that_lacks_a_part_cannot_be_run_by_mistake(imported, changes, named):
    made = imported(INFRASET, changes)
    assert named in made.missing
    assert "ansible.builtin.fail" in made.prepare[0]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({FILE: 'cluster = ["debian13 x9", "alpine x9"]'}, "1 to 16 nodes, not 18"),
        ({FILE: 'cluster = ["debian13 x999999999"]'}, "less than or equal to 16"),
        ({FILE: 'cluster = ["alpine"]\nnics = {node1 = [{net = "wan"}]}'}, "unknown network 'wan'"),
        ({FILE: 'cluster = ["alpine"]\nnics = {node7 = []}'}, "unknown node 'node7'"),
        ({FILE: PREPARED}, "has no prepare/setup.toml"),
        ({FILE: PREPARED + 'setup = "../setup.toml"'}, "leads out of the task's folder"),
        ({FILE: PREPARED, "prepare/setup.toml": 'steps = [{id = "a", node = "web", command = ":"}]'}, "node 'web'"),
        ({FILE: PREPARED, "prepare/setup.toml": 'steps = [{id = "{{ a }}", node = "node1", command = ":"}]'}, "id"),
    ],
)
def test_bad_input(imported, tmp_path, changes, message):
    with pytest.raises(InputError, match=re.escape(message)):
        imported(INFRASET, changes)
    assert not (tmp_path / "ours").exists()


def test_the_table_names_only_images_that_we_have():
    images = {entry.image for entries in table().values() for entry in entries}
    assert len(images) > 10
    assert all(load_definition(image) for image in images)
