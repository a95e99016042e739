"""Trials that another program opens and closes. The adapters for harnesses are in the package `aftermath_lab`."""
