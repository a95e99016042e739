"""A change takes effect only at the reboot, such as a file in `sysctl.d` that was never applied.

Apply it now, so that it is tested.
Severity: medium.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case, Flag
from ..devices import flags as devices
from ..persistence.compare import Comparison


def check(case: Case) -> Iterator[Flag]:
    yield from devices.latent(case)
    yield from Comparison(case).flags(lost=False)
