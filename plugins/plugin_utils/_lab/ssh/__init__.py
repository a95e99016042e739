"""Nodes that are reached with OpenSSH. They need a POSIX shell and nothing else."""

from .node import SshNode
from .target import SshTarget
from .way import Way, has_new_key, refuse_new_key

__all__ = ["SshNode", "SshTarget", "Way", "has_new_key", "refuse_new_key"]
