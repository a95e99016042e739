"""Debian 12 has Python 3.11.2. Until 3.11.5, a possessive repeat of a group can match too much."""

import re

import pytest
from support.playbook import CHECKOUT

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\}|\{\{[\d,]+\}\})\+")


@pytest.mark.parametrize(
    ("pattern", "is_affected"),
    [("(?:ab?c)*+", True), ("(a|b){1,4}+", True), ("(?>(?:ab?c)*)", False), (r"[ab]*+\)++", False)],
)
def test_such_a_repeat_would_be_seen(pattern, is_affected):
    assert bool(POSSESSIVE_GROUP.search(pattern)) == is_affected


def test_patterns_use_atomic_groups_instead():
    files = [path for glob in ("plugins/**/*.py", "plugins/**/*.yml", "knowledge/*") for path in CHECKOUT.glob(glob)]
    assert len(files) > 100
    assert [str(path) for path in files if POSSESSIVE_GROUP.search(path.read_text())] == []
