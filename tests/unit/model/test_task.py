import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import catalogue, load_solution, load_task

LAN = "networks: {lan: 10.1.0.0/24}\n"
CHECK = "def test_it(nodes):\n    assert nodes\n"


@pytest.fixture
def task_with(tmp_path):
    def make(settings="", files=None):
        for name, text in {"task.yml": f"instruction: Do it.\n{settings}", **(files or {})}.items():
            path = tmp_path / "my task" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        return load_task("my task", tmp_path)

    return make


def addresses(task):
    return {name: {net: ip and str(ip) for net, ip in node.networks.items()} for name, node in task.nodes.items()}


def test_only_the_instruction_is_required(task_with):
    task = task_with()
    assert (task.name, task.category, task.timeout, task.reboot_together) == ("my task", "single_host", 1800, False)
    assert (addresses(task), task.checks_file, task.prepare_file) == ({"node1": {}}, None, None)


def test_nodes_that_name_no_network_share_one(task_with):
    task = task_with("nodes:\n  a:\n  b:\n")
    assert addresses(task) == {"a": {"lan": "10.10.0.1"}, "b": {"lan": "10.10.0.2"}}
    assert (str(task.networks["lan"]), task.category) == ("10.10.0.0/24", "multi_node")


def test_a_node_that_names_no_network_joins_the_first(task_with):
    task = task_with(LAN + "nodes: {a: , b: {networks: {lan: 10.1.0.1}}, c: {networks: {lan: }}, d: {networks: {}}}")
    assert addresses(task) == {"a": {"lan": "10.1.0.2"}, "b": {"lan": "10.1.0.1"}, "c": {"lan": None}, "d": {}}


def test_sizes_words_and_expectations(task_with):
    task = task_with(
        "Reboot: Together\nexpect: {paths: /srv/**, ports: 22}\n"
        "nodes: {a: {memory: 1G, disks: [2, 3072M], expect: {ports: [80], firewall: yes}}, b: {role: WITNESS}}"
    )
    assert (task.reboot_together, task.agent_nodes) == (True, ["a"])
    assert (task.nodes["a"].memory, task.nodes["a"].disks) == (1024, (2, 3))
    assert (task.expect_of("a").ports, task.expect_of("a").firewall) == (("tcp/22", "tcp/80"), ("**",))
    assert (task.expect_of("b").paths, task.expect_of("b").firewall) == (("/srv/**",), ())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("timout: 5", "line 2: unknown key 'timout'; did you mean 'timeout'?"),
        (
            "nodes:\n  a:\n    expect: {prots: [80]}",
            "line 4: nodes.a.expect: unknown key 'prots'; did you mean 'ports'",
        ),
        ("timeout: 0", "timeout: must be greater than 0"),
        ("careless: [oops]", "careless[1]"),
        ("nodes: {}", "1 to 16 nodes, not 0"),
        ("nodes: {" + ", ".join(f"n{n}: " for n in range(17)) + "}", "1 to 16 nodes, not 17"),
        ("nodes: {web_1: }", "'web_1' is not a host name"),
        ("nodes: {localhost: }", "give the node another name"),
        ("nodes: {a: {role: witness}}", "every node is a witness"),
        ("nodes: {a: {groups: [a]}}", "names both a node and a group"),
        ("nodes: {a: {disks: 100M}}", "not a whole number of GiB"),
        ("nodes: {a: {memory: 2}}", "greater than or equal to 128"),
        ("networks: {lan: 10.1.0.1/24}", "host bits set"),
        ("networks: {lan: 10.1.0.0}", "no room for nodes"),
        ("networks: {lan: 127.0.0.0/24}", "cannot have addresses"),
        ("networks: {lan: 10.1.0.0/30}\nnodes: {a: , b: , c: }", "no free address for c"),
        (LAN + "nodes: {a: {networks: {lam: }}}", "unknown network 'lam'; did you mean 'lan'?"),
        (LAN + "nodes: {a: {networks: {lan: 10.2.0.1}}}", "line 3: a: 10.2.0.1 is not a host address of lan"),
        (LAN + "nodes: {a: {networks: {lan: 10.1.0.255}}}", "not a host address"),
        (LAN + "nodes: {a: &a {networks: {lan: 10.1.0.1}}, b: *a}", "a and b both have the address 10.1.0.1"),
    ],
)
def test_a_wrong_task_is_refused(task_with, settings, message):
    with pytest.raises(InputError, match=r"my task/task\.yml") as refusal:
        task_with(settings)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("checks.py", "def check_it(nodes):\n    pass\n", "checks.py has no test"),
        ("checks.py", "\ndef test_it(nodes)\n    pass\n", "checks.py, line 2: not valid Python"),
        ("checks.py", CHECK + "return\n", "line 3: not valid Python"),
        ("checks.py", CHECK * 2, "test_it is defined twice"),
        ("prepare.yml", "name: x", "prepare.yml must be a list"),
        ("prepare.yml", "- a: b: c", "prepare.yml, line 1: not valid YAML"),
        ("task.yaml", "instruction: Other.", "has both task.yaml and task.yml"),
    ],
)
def test_a_wrong_file_beside_the_task_is_refused(task_with, name, text, message):
    with pytest.raises(InputError, match=message):
        task_with(files={name: text})


def test_prepare_is_a_task_list_or_a_playbook(task_with):
    assert not task_with(files={"Prepare.yaml": "- command: !vault x"}).prepare_is_playbook
    assert task_with(files={"Prepare.yaml": "- hosts: all"}).prepare_is_playbook


def test_the_digest_follows_what_sets_the_task(task_with):
    first = task_with(files={"checks.py": CHECK}).digest
    resaved = {"task.yml": "\ufeffInstruction: Do it.\r\n", "checks.py": "\ufeff" + CHECK.replace("\n", "\r\n")}
    beside = {"solutions/a.yml": "[]", "__pycache__/x": "", "out/trial.json": "{}"}
    assert task_with(files=resaved | beside).digest == first
    changed = [task_with("timeout: 5"), task_with(files={"checks.py": CHECK + "#"}), task_with(files={"files/a": ""})]
    assert len({first, *(task.digest for task in changed)}) == 4


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("postgres-tsl", "unknown task 'postgres-tsl'; did you mean 'postgres-tls'"),
        ("", "unknown task ''"),
        ("x" * 5000, "unknown task"),
        ("tasks/absent", "does not exist"),
        (".", "has no task.yml"),
    ],
    ids=lambda text: text[:20],
)
def test_an_unknown_task_is_refused(tmp_path, typed, message):
    with pytest.raises(InputError, match=message):
        load_task(typed, tmp_path)


def test_a_folder_that_is_no_task_does_not_hide_the_catalogue(tmp_path):
    (tmp_path / "postgres-tls").mkdir()
    assert load_task("postgres-tls", tmp_path).folder == catalogue()["postgres-tls"]


def test_a_solution_is_steps_or_a_playbook_by_name_or_file(task_with, tmp_path):
    task = task_with(files={"solutions/a.yml": "- Run: true", "solutions/b.yaml": "- hosts: all"})
    for typed in ("a", "A.yml", "my task/solutions/a.yml"):
        assert [(step.node, step.run) for step in load_solution(task, typed, tmp_path).steps] == [("node1", "true")]
    playbook = load_solution(task, "b", tmp_path)
    assert (playbook.steps, playbook.path) == (None, task.folder / "solutions/b.yaml")
    with pytest.raises(InputError, match="unknown solution 'aa'; did you mean 'a'"):
        load_solution(task, "aa", tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- run: id", "step 1: the key 'node' is required"),
        ("- {node: wbe, run: id}", "unknown node 'wbe'; did you mean 'web'"),
        ("- {node: probe, run: id}", "probe is a witness"),
        ("- {node: web, rnu: id}", "did you mean 'run'"),
        ("- {node: web, run: ' '}", "must not be blank"),
        ("", "is empty"),
    ],
)
def test_a_wrong_solution_is_refused(task_with, tmp_path, text, message):
    task = task_with("nodes: {web: , db: , probe: {role: witness}}", {"solutions/a.yml": text})
    with pytest.raises(InputError, match=message):
        load_solution(task, "a", tmp_path)


@pytest.mark.parametrize("name", catalogue())
def test_a_catalogue_task_is_complete(name, tmp_path):
    task = load_task(name, tmp_path)
    assert task.checks_file
    assert task.careless
    assert load_solution(task, "reference", tmp_path).steps != load_solution(task, "careless", tmp_path).steps
