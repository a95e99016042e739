"""Aftermath for programs. docs/agents.md describes it."""

from ansible_collections.aftermath.lab.plugins.plugin_utils._harness.trial import Trial, open_trial
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import AftermathError

__all__ = ["AftermathError", "Trial", "open_trial"]
