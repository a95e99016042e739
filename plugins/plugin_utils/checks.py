"""Helpers for a task's `checks.py`. This module is public, and docs/tasks.md describes it."""

from ._checks.helpers.databases import database_row
from ._checks.helpers.jobs import run_job
from ._checks.helpers.network import reachable, refused, serving
from ._checks.helpers.tls import certificate
from ._checks.helpers.waiting import eventually, prints

__all__ = ["certificate", "database_row", "eventually", "prints", "reachable", "refused", "run_job", "serving"]
