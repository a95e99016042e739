"""Leading apk to the lab's proxy, on Alpine and on OpenWrt from 25.12 on."""

from __future__ import annotations

import re
from shlex import quote

from .base import fed

_WRAPPER = "/usr/local/sbin/apk"


def use_proxy(proxy: str, apt_proxy: str) -> str:
    """apk takes a proxy only from its environment, so a script comes before it on the PATH. It exempts as apt does."""
    direct = ",".join(re.findall(r'Proxy::(\S+) "DIRECT"', apt_proxy))
    script = f"""#!/bin/sh
# Leads apk to the lab's proxy.
[ -n "$http_proxy" ] || export http_proxy={quote(proxy)} no_proxy={quote(direct)}
exec "$(PATH=/usr/sbin:/usr/bin:/sbin:/bin command -v apk)" "$@"
"""
    write = fed(f"cat >{_WRAPPER}", script)
    return f"\nif [ -d /etc/apk ]; then\nmkdir -p /usr/local/sbin\n{write}chmod 755 {_WRAPPER}\nfi\n"
