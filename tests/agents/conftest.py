import pytest
from support.clis import CLIS


@pytest.fixture(scope="module", params=CLIS, ids=lambda cli: cli.agent)
def cli(request):
    """Each real agent CLI in turn. It is installed when it is first run."""
    return request.param
