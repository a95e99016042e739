"""The labelled cases, played as a user plays them."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.result import Result
from support.cases import cases, play


@pytest.mark.parametrize("case", list(cases()), ids=lambda case: case.name)
def test_verdict(case):
    played = play(case)

    assert case.faults(Result.model_validate(played.result)) == []
    assert case.stored_secrets() == []
