"""Images: their definitions, and the cache of those that are built."""

from .cache import BuiltImage, ensure_image
from .definition import ImageFile, load_definition

__all__ = ["BuiltImage", "ImageFile", "ensure_image", "load_definition"]
