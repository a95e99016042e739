"""Images: their definitions, and the cache of those that are built or imported."""

from .built import BuiltImage
from .cache import ensure_image
from .definition import Guest, ImportDefinition, load_definition
from .imagefile import ImageFile

__all__ = ["BuiltImage", "Guest", "ImageFile", "ImportDefinition", "ensure_image", "load_definition"]
