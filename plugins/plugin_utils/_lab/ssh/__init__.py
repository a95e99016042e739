"""Nodes that are reached with OpenSSH. They need a POSIX shell and nothing else."""

from .node import SshNode
from .target import SshTarget

__all__ = ["SshNode", "SshTarget"]
