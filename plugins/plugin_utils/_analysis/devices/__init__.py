"""Reading and comparing the configurations of VyOS, OpenWrt, SONiC and OPNsense."""

from .compare import compare_texts
from .difference import Difference, differences
from .reading import cleaned, parse
from .spelling import names_path, spell
from .text import MAX_CHARACTERS, ConfigError

__all__ = [
    "MAX_CHARACTERS",
    "ConfigError",
    "Difference",
    "cleaned",
    "compare_texts",
    "differences",
    "names_path",
    "parse",
    "spell",
]
