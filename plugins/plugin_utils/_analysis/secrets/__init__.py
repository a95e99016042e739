"""Finding keys and credentials by content. Nothing is sent anywhere, and no comment in a file can switch it off."""

from .certificates import find_certificates
from .model import Certificate, Scan, Secret
from .prefilter import PREFILTER
from .scanner import find_secrets, scan

__all__ = ["PREFILTER", "Certificate", "Scan", "Secret", "find_certificates", "find_secrets", "scan"]
