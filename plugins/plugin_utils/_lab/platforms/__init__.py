"""What differs between the operating systems of nodes. Pure: each platform only writes shell commands."""

from __future__ import annotations

from typing import Literal

from .base import Nic, Platform, Wiring, direct_login
from .linux import Linux
from .openwrt import OpenWrt
from .opnsense import OpnSense
from .sonic import Sonic
from .vyos import VyOs

PlatformName = Literal["linux", "vyos", "openwrt", "sonic", "opnsense"]
PLATFORMS: dict[PlatformName, Platform] = {
    "linux": Linux(),
    "vyos": VyOs(),
    "openwrt": OpenWrt(),
    "sonic": Sonic(),
    "opnsense": OpnSense(),
}

__all__ = ["PLATFORMS", "Nic", "Platform", "PlatformName", "Wiring", "direct_login"]
