"""Imported images under QEMU: they boot through firmware, and are reached over SSH."""
