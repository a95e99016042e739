from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial import kept
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.live_inventory import choose_labs


@pytest.fixture(autouse=True)
def two_labs(monkeypatch):
    labs = [
        kept.KeptLab.model_construct(id="one", task=Path("web/task.yml"), groups={"node1": ["web"]}),
        kept.KeptLab.model_construct(id="two", task=None, groups={"node1": []}),
    ]
    monkeypatch.setattr(kept, "live_labs", lambda: labs)


@pytest.mark.parametrize(("wanted", "chosen"), [("web", "one"), ("two", "two")])
def test_a_lab_is_chosen_by_its_task_or_id(wanted, chosen):
    assert [lab.id for lab in choose_labs(wanted, [])] == [chosen]


@pytest.mark.parametrize(
    ("wanted", "known", "message"),
    [(None, [], "one and two both have a node1"), ("one", ["node1"], "already has a host"), ("db", [], "No live lab")],
)
def test_hosts_are_never_merged(wanted, known, message):
    with pytest.raises(InputError, match=message):
        choose_labs(wanted, known)
