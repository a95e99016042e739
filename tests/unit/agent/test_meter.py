from contextlib import closing

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.meter import Meter
from ansible_collections.aftermath.lab.plugins.plugin_utils._agent.recorder import Recorder
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.redaction import Redactor
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.agent import AgentSettings
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.usage import Tokens


@pytest.mark.parametrize(
    ("model", "output", "cost", "stopped_by"),
    [("Big-1", 10_000, 0.55, None), ("big-1", 90_000, 1.35, "cost"), ("other", 1, None, "failure")],
)
def test_a_limit_on_cost_never_goes_unwatched(tmp_path, model, output, cost, stopped_by):
    prices = {"big-*": {"input": 2, "cached": 0.5, "output": 10}}
    settings = AgentSettings(agent="codex", prices=prices, limits={"cost": 1})
    with closing(Recorder(tmp_path / "trace.jsonl", Redactor())) as recorder:
        meter = Meter(settings, recorder)
        meter.spend(model, Tokens(input=300_000, cached=100_000, output=output))
    assert (meter.usage.cost, meter.stopped_by) == (cost, stopped_by)


@pytest.mark.parametrize(("prices", "cost"), [({"m": {"input": 1, "output": 1}}, 3.5), ({}, None)])
def test_an_agent_that_starts_over_is_billed_for_both_lives(tmp_path, prices, cost):
    with closing(Recorder(tmp_path / "trace.jsonl", Redactor())) as recorder:
        meter = Meter(AgentSettings(agent="claude_code", prices=prices), recorder)
        meter.spend("m", Tokens(input=1_000_000))
        meter.start_over()
        meter.spend("m", Tokens(input=1))
        meter.settle({"m": Tokens(input=2_000_000)}, 2.5)
    assert (meter.usage.tokens.input, meter.usage.cost) == (3_000_000, cost)
