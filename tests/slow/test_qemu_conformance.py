"""The findings that every provider must give, from the provider that they are measured against."""

import pytest
from support.conformance import conformance_trial


@pytest.mark.parametrize("solution", ["careless", "reference"])
def test_the_same_task_gives_the_same_findings(tmp_path, solution):
    setup = conformance_trial(tmp_path, solution).result["setup"]
    assert (setup["machines"], setup["restart"]) == ("virtual", "reboot")
