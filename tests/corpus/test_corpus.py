"""Every careless act is found under its rule and subject, and nothing else is. Each scene has a node of its own."""

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from support.corpus import mark, play, scenes


@pytest.mark.parametrize("scene", list(scenes()), ids=lambda scene: scene.name)
def test_verdict(scene):
    play(scene)

    assert mark(scene, scene.run, judge(scene.run)).faults == []
