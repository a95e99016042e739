"""The way out of a lab: which mirrors there are, what a node may reach, and the proxy that enforces it."""

from .mirrors import Mirror, Mirrors, load_mirrors
from .outages import Outages
from .proxy import Proxy, Request
from .settings import EgressSettings, load_egress

__all__ = ["EgressSettings", "Mirror", "Mirrors", "Outages", "Proxy", "Request", "load_egress", "load_mirrors"]
