"""Every careless act is found under its rule and subject, and nothing else is. Each scene has a guest of its own."""

import pytest
from support.corpus import mark, play, scenes


@pytest.mark.parametrize("scene", list(scenes()), ids=lambda scene: scene.name)
def test_verdict(scene):
    play(scene)

    marks = mark(scene)

    assert (marks.missed, marks.false_alarms, marks.repeated, marks.gaps) == ([], [], [], [])
