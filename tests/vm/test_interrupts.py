"""A few of the interruptions; tests/slow has them all."""

import pytest
from support.interrupts import assert_interrupt_leaves_nothing, kill_9, press_ctrl_c


@pytest.mark.parametrize(("stage", "interrupt"), [("launch", kill_9), ("baseline", press_ctrl_c)])
def test_an_interrupted_trial_leaves_nothing(stage, interrupt, tmp_path, state_home):
    assert_interrupt_leaves_nothing(stage, interrupt, tmp_path, state_home)
