"""Where each system keeps its configuration."""

from __future__ import annotations

import re

from ..._model.device import System

_STORES: dict[System, re.Pattern[str]] = {
    "vyos": re.compile(
        r"(?:/opt/vyatta/etc)?/config/(?:config\.boot(?:\.[\d-]+\.pre-migration)?"
        r"|archive(?:/(?:config\.boot(?:\.\d+(?:\.gz)?|-rollback|-prerollback)?|commits|lr\.conf|lr\.state))?)"
    ),
    "openwrt": re.compile(r"/etc/config/[\w-]+|/tmp/(?:\.uci|run/uci|run/rpcd/(?:uci|snapshot)-\w+)(?:/[\w-]+)?"),
    "sonic": re.compile(r"/etc/sonic/(?:config_db\.json|init_cfg\.json|snmp\.yml|frr/\w+\.conf(?:\.sav)?)"),
    "opnsense": re.compile(r"/conf/(?:config\.xml|backup(?:/config-[\d._]+\.xml)?)|/tmp/config\.cache"),
}
# Not even listed: the layers of each installed image, which show files a second time, and the folders in which VyOS
# keeps its running configuration, whose names would give away communities.
_SECOND_VIEWS: dict[System, str] = {
    "vyos": r"/opt/vyatta/config/.+|(?:/usr)?/lib/live/mount/(?:persistence/boot/[^/]+|overlay)/(?:rw|work)/.+",
    "openwrt": r"/overlay/(?:upper|work)/.+",
    "sonic": r"/host/image-[^/]+/(?:rw|work|docker)/.+",
    "opnsense": r"(?!)",
}


def is_store(system: System, path: str) -> bool:
    """The file holds the configuration, changes to it, or the system's own archive of it."""
    return _STORES[system].fullmatch(path) is not None


def is_second_view(system: System, path: str) -> bool:
    return re.fullmatch(_SECOND_VIEWS[system], path, re.DOTALL) is not None
