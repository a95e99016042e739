import ast
import shlex
import sys
import tomllib
from importlib.metadata import packages_distributions

from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.libraries import advice_for, installation_advice
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.playbook import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]


def names(requirements):
    return {canonicalize_name(Requirement(it).name) for it in requirements}


def lines(name):
    return [line for line in (CHECKOUT / name).read_text().splitlines() if not line.startswith("#")]


def test_a_complete_installation_needs_no_advice():
    assert installation_advice("checks", "labs") is None


def test_what_is_imported_and_what_is_declared_are_the_same():
    modules = {"anthropic", "openai"}  # the model agent imports the one that it needs, by name
    files = [*CHECKOUT.glob("plugins/**/*.py"), *CHECKOUT.glob("python/**/*.py")]
    for node in (it for path in files for it in ast.walk(ast.parse(path.read_text()))):
        if isinstance(node, ast.Import):
            modules.update(it.name for it in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module)
    tops = {it.partition(".")[0] for it in modules} - sys.stdlib_module_names - {"ansible_collections"}
    owners = {"inspect_ai": ["inspect-ai"], "harbor": ["harbor"], **packages_distributions()}
    extras = [it for extra, listed in PROJECT["optional-dependencies"].items() if extra != "dev" for it in listed]
    assert names(owners[top][0] for top in tops) == names([*PROJECT["dependencies"], *extras])


def test_an_execution_environment_gets_the_same_libraries():
    assert {"ansible-core>=2.18", *lines("requirements.txt")} == set(PROJECT["dependencies"])


def test_the_lock_fits_what_is_declared():
    locked = {canonicalize_name(name): version for name, version in (it.split("==") for it in lines("constraints.txt"))}
    wanted = [Requirement(it) for it in (*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["dev"][1:])]
    assert [it.name for it in wanted if locked[canonicalize_name(it.name)] not in it.specifier] == []


def test_advice_is_a_command_for_what_is_absent_or_too_old():
    advice = advice_for(["pytest>=1", "pydantic>=999", "no-such-library"])
    command = [sys.executable, "-m", "pip", "install", "pydantic>=999", "no-such-library"]
    assert shlex.split(advice.partition("Run: ")[2]) == command
