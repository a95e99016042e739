"""The installed `aftermath` command."""

import subprocess
import sys
from pathlib import Path


def aftermath(*arguments):
    return subprocess.run([Path(sys.executable).with_name("aftermath"), *arguments], capture_output=True, text=True)


def validate(*arguments):
    return aftermath("validate", "--provider", "podman", "--parallel", "3", *arguments)
