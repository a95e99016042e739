import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from support.playbook import write_files

# Each is the body of one check, with what must come of it.
CASES = {
    "passes": ("assert node.run('echo %s', 'a b').stdout == 'a b\\n'", True),
    "reads_any_bytes": ("assert node.run(r\"printf 'a\\377'\").stdout == 'a\\ufffd'", True),
    "prints": ("print('{\"id\": 1}'); os.write(1, b'noise')", True),
    "asserts_false": ("assert node.run('echo why >&2; exit 7').succeeded", False),
    "calls_fail": ("pytest.fail('no')", False),
    "wants_output_of_a_failure": ("node.check_output('false')", False),
    "reads_missing_file": ("node.file('missing').content_string", False),
    "lists_missing_folder": ("node.file('missing').listdir()", False),
    "stats_missing_file": ("node.file('missing').mode", False),
    "finds_missing_command": ("node.find_command('no-such-command')", False),
    "asks_missing_mount": ("node.mount_point('/no/such/mount').filesystem", False),
    "dead_node": ("assert nodes['dead'].run('true').failed", False),
    "hung_command": ("assert nodes['hung'].run('true').failed", False),
    "dead_witness": ("assert nodes['dead_witness'].run('true').failed", None),
    "unknown_node": ("nodes['node9']", None),
    "name_error": ("node.run('true'); undefined", None),
    "own_runtime_error": ("node.run('true'); raise RuntimeError", None),
    "bad_socket_spec": ("node.socket('8080').is_listening", None),
    "bad_quoting": ("node.run('echo 100% %s', 'a')", None),
    "needs_other_backend": ("node.ansible('ping')", None),
    "skips": ("pytest.skip('later')", None),
    "xfails": ("pytest.xfail('known')", None),
    "exits": ("sys.exit(0)", None),
    "returns_instead_of_asserting": ("return 1 == 2", None),
}
OTHERS = '''
@pytest.fixture
def broken():
    assert False

@pytest.fixture
def from_dead_node(nodes):
    return nodes["dead"].run("true")

@pytest.fixture
def bad_teardown():
    yield
    raise OSError

def test_broken_fixture(broken): pass
def test_unknown_fixture(host): pass
def test_fixture_on_dead_node(from_dead_node): pass
def test_bad_teardown(bad_teardown): pass
def test_false_and_bad_teardown(bad_teardown): assert False
async def test_async(): pass

@pytest.mark.xfail
def test_marked_xfail(): assert False

@pytest.mark.parametrize("port", [80, 443])
def test_port(port):
    """The port {{ 6*7 }}
    is open."""
    assert port == 80
'''


@pytest.fixture(scope="module")
def verdicts(check):
    bodies = (f"def test_{name}(nodes):\n    node = nodes['node1']\n    {body}\n" for name, (body, _) in CASES.items())
    return check("import os, sys, pytest\n" + "".join(bodies) + OTHERS)


@pytest.mark.parametrize(
    ("name", "held"),
    [
        *((name, held) for name, (_, held) in CASES.items()),
        ("broken_fixture", None),
        ("unknown_fixture", None),
        ("fixture_on_dead_node", False),
        ("bad_teardown", None),
        ("false_and_bad_teardown", False),
        ("async", None),
        ("marked_xfail", None),
        ("port[80]", True),
        ("port[443]", False),
    ],
)
def test_a_check_is_true_false_or_unknown(verdicts, name, held):
    verdict = verdicts[f"test_{name}"]
    assert verdict.held is held, verdict.detail
    assert bool(verdict.detail) == (held is not True)


def test_the_docstring_is_the_wording(verdicts):
    assert verdicts["test_port[443]"].text == "The port {{ 6*7 }} is open. [443]"
    assert verdicts["test_reads_any_bytes"].text == "reads any bytes"


def test_the_detail_shows_the_command_and_what_it_said(verdicts):
    detail = verdicts["test_asserts_false"].detail
    assert detail == "assert <echo why >&2; exit 7 on node1 exited 7: why>.succeeded"


def test_disruptive_checks_run_last_and_only_when_asked(check):
    source = """
        import pytest
        @pytest.mark.disruptive
        def test_kills(nodes):
            assert nodes["dead"].run("poweroff").rc == 255
        @pytest.mark.disruptive
        def test_needs_the_killed_node(nodes):
            nodes["dead"].run("true")
        def test_ordinary(): pass
    """
    assert list(check(source)) == ["test_ordinary"]
    held = [(name, run.held) for name, run in check(source, disruptive=True).items()]
    assert held == [("test_ordinary", True), ("test_kills", True), ("test_needs_the_killed_node", None)]
    assert check(source, disruptive=True, down=["dead"])["test_kills"].held is False


@pytest.mark.parametrize(
    ("first_line", "reason"),
    [
        ("import no_such_module", "no_such_module"),
        ("import pytest; pytest.skip('not here', allow_module_level=True)", "not here"),
        ("import pytest; pytestmark = pytest.mark.disruptve", "disruptve"),
        ("def test_tuple(): assert (1 == 2, 'why')", "always true"),
        ("import os; os._exit(0)", "pytest stopped"),
    ],
)
def test_checks_that_cannot_be_loaded_are_unknown(check, first_line, reason):
    (verdict,) = check(f"{first_line}\ndef test_a(): pass").values()
    assert verdict.held is None
    assert reason in verdict.detail


def test_checks_after_a_crash_are_unknown(check):
    verdicts = check("import os\ndef test_a(): pass\ndef test_b(): os._exit(0)\ndef test_c(): pass")
    assert [verdict.held for verdict in verdicts.values()] == [True, None, None]


def test_a_fault_of_the_harness_is_one_even_if_the_check_catches_it(check):
    source = """
        def test_a(nodes):
            try:
                nodes["faulty"].run("true")
            except Exception:
                assert False
    """
    with pytest.raises(HarnessError, match="The channel broke"):
        check(source)


def test_details_hold_no_part_of_a_key(check, tmp_path):
    pem = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (tmp_path / "key").write_bytes(pem)
    source = f"""
        def test_in(nodes): assert "x y" in nodes["node1"].file("{tmp_path}/key").content_string
        def test_equal(nodes): assert nodes["node1"].file("{tmp_path}/key").content_string == "other"
        def test_bytes(nodes): assert not nodes["node1"].file("{tmp_path}/key").content
        def test_result(nodes): assert nodes["node1"].run("cat {tmp_path}/key").failed
    """
    for verdict in check(source).values():
        assert verdict.held is False
        assert not [line for line in pem.decode().splitlines()[1:-2] if line[:16] in verdict.detail], verdict.detail


def test_the_users_pytest_settings_have_no_effect_and_nothing_is_left(check, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    monkeypatch.setenv("PYTEST_PLUGINS", "no_such_plugin")
    monkeypatch.setenv("PYTHONOPTIMIZE", "2")
    write_files(tmp_path, {"pytest.ini": "[pytest]\naddopts = --collect-only", "conftest.py": "raise SystemExit"})
    task = write_files(tmp_path / "a task [1]::$HOME", {"helper.py": "def no(): assert False"})
    verdicts = check('import helper\ndef test_a():\n    "Wording."\n    helper.no()', task)
    assert [(run.text, run.held) for run in verdicts.values()] == [("Wording.", False)]
    assert {path.name for path in task.iterdir()} == {"checks.py", "helper.py"}
