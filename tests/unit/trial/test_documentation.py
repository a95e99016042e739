import json
import re
import subprocess

import pytest
import yaml
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.variables import HOST_DEFAULTS
from support import docs
from support.playbook import BIN, CHECKOUT


@pytest.mark.parametrize(
    ("kind", "files"),
    [
        ("module", "plugins/action/*.py"),
        ("connection", "plugins/connection/*.py"),
        ("inventory", "plugins/inventory/*.py"),
        ("filter", "plugins/filter/*.py"),
        ("lookup", "plugins/lookup/*.py"),
        ("role", "roles/*"),
    ],
)
def test_ansible_doc_knows_every_plugin_and_role(kind, files):
    names = {f"aftermath.lab.{path.stem}" for path in CHECKOUT.glob(files) if path.stem != "__init__"}
    shown = subprocess.run(
        [BIN / "ansible-doc", "--type", kind, "--json", *names],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    documented = json.loads(shown.stdout)
    assert set(documented) == names, shown.stderr
    assert all("short_description" in json.dumps(entry) for entry in documented.values())


def test_every_entry_point_of_a_role_has_an_argument_spec():
    included = "".join(path.read_text() for path in CHECKOUT.glob("roles/*/tasks/*.yml"))
    for role in CHECKOUT.glob("roles/*"):
        entry_points = {path.stem for path in role.glob("tasks/*.yml") if f"_tasks: {path.name}" not in included}
        assert set(yaml.safe_load((role / "meta/argument_specs.yml").read_text())["argument_specs"]) == entry_points


def test_the_defaults_of_the_public_roles_are_those_of_their_argument_specs():
    roles = [CHECKOUT / f"roles/{name}/defaults/main.yml" for name in ("baseline", "verify")]
    given = {name: value for path in roles for name, value in yaml.safe_load(path.read_text()).items()}
    assert given == {name: value for name, value in HOST_DEFAULTS.items() if value is not None}


def test_the_generated_parts_of_the_manual_are_current():
    parts = docs.parts()
    assert sorted(name for page in docs.PAGES for name in docs.PART.findall(page.read_text())) == sorted(parts)
    for page in docs.PAGES:
        assert page.read_text() == docs.filled(page, parts), "run `make docs`"


def test_the_manual_names_every_result_key():
    manual = (CHECKOUT / "docs/trials.md").read_text()
    assert [name for name in Result.model_fields if f"`{name}`" not in manual] == []


def test_every_link_in_the_manual_leads_to_a_page_and_a_heading():
    def leads_somewhere(page, file, anchor):
        target = page.parent / file if file else page
        headings = re.findall(r"(?m)^#+ (.+)", target.read_text()) if anchor and target.exists() else []
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        return anchor in anchors if anchor else target.exists()

    pages = [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md")]
    links = [(page, *it) for page in pages for it in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text())]
    assert len(links) > 100
    assert [link for link in links if not leads_somewhere(*link)] == []
