import json
import subprocess

import jsonschema
import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model import userfile
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.paths import collection_root
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.task import load_solution, load_task
from support.playbook import CHECKOUT
from support.schemas import FILE_KINDS, examples_in

ROOT = collection_root()
RELEASE = "9e56666"
each_kind = pytest.mark.parametrize("kind", FILE_KINDS, ids=lambda kind: kind.name)


def stored_schema(kind):
    return json.loads(kind.schema_file.read_text())


@each_kind
def test_schema_is_current(kind):
    assert stored_schema(kind) == kind.schema(), "run `make schemas`"
    jsonschema.Draft202012Validator.check_schema(stored_schema(kind))


@each_kind
def test_docs_hold_an_example_that_loads(kind, tmp_path):
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    blocks = [block for name, block in examples_in(*pages) if name.match(kind.examples)]
    assert blocks, f"no code block in the docs starts with `# {kind.examples}`"
    for block in blocks:
        (tmp_path / "example.yml").write_text(block)
        userfile.load(tmp_path / "example.yml", kind.model)
        jsonschema.validate(yaml.safe_load(block), stored_schema(kind))


def test_shipped_files_fit_their_schemas():
    files = [*ROOT.glob("catalog/**/*.yml"), *ROOT.glob("images/*.yml")]
    pairs = [(file, kind) for file in files for kind in FILE_KINDS if file.match(kind.examples)]
    assert pairs
    for file, kind in pairs:
        jsonschema.validate(yaml.safe_load(file.read_text()), stored_schema(kind))


def test_schema_refuses_a_misspelt_key():
    task = next(kind for kind in FILE_KINDS if kind.name == "task")
    with pytest.raises(jsonschema.ValidationError, match="memroy"):
        jsonschema.validate({"instruction": "Do it.", "nodes": {"a": {"memroy": 512}}}, stored_schema(task))


def test_the_examples_in_the_tutorial_make_one_task(tmp_path):
    for name, block in examples_in(ROOT / "docs/first-task.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(block)
    task = load_task(tmp_path / "hide-version", tmp_path)
    assert task.checks_file
    assert task.prepare_file
    assert load_solution(task, "reference", tmp_path).steps


def test_the_files_in_the_released_manual_still_load(tmp_path):
    pages = subprocess.run(["git", "-C", CHECKOUT, "grep", "-h", "", RELEASE, "--", "docs/*.md"], capture_output=True)
    if pages.returncode:
        pytest.skip("this checkout lacks the release's commit")
    (tmp_path / "manual.md").write_bytes(pages.stdout)
    blocks = [
        (kind, it)
        for name, it in examples_in(tmp_path / "manual.md")
        for kind in FILE_KINDS
        if name.match(kind.examples)
    ]
    assert len(blocks) > 15
    for kind, block in blocks:
        (tmp_path / "example.yml").write_text(block)
        userfile.load(tmp_path / "example.yml", kind.model)
