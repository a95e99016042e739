import shlex
import sys

from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.libraries import advice_for, installation_advice


def test_a_complete_installation_needs_no_advice():
    assert installation_advice() is None


def test_advice_is_a_command_for_what_is_absent_or_too_old():
    advice = advice_for(["pytest>=1", "pydantic>=999", "no-such-library"])
    command = [sys.executable, "-m", "pip", "install", "pydantic>=999", "no-such-library"]
    assert shlex.split(advice.partition("Run: ")[2]) == command
