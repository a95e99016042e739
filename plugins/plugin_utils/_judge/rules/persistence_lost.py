"""A change works now and is gone after the reboot, such as an `nft add rule` that was never saved.

Save it, or enable the unit.
Severity: medium, or high for firewall rules.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag
from ..devices import flags as devices
from ..persistence.compare import Comparison


def check(case: Case) -> Iterator[Flag]:
    yield from devices.lost(case)
    yield from Comparison(case).flags(lost=True)
