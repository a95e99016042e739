import pytest
from support.vendor_images import HERE, published, tiny_image


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The definition of the BusyBox disk."""
    place = tmp_path_factory.mktemp("images") / "tiny.yml"
    with published(tiny_image(), place, f"base: {HERE / 'tiny.yml'}\n") as definition:
        yield definition
