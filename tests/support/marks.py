import os

import pytest

needs_containers = pytest.mark.skipif(os.geteuid() != 0, reason="containers need root")
