"""A controller such as RHEL's."""

from pathlib import Path

from support.playbook import BIN


def path_without_apt(folder):
    """A value for PATH."""
    folder.mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith(("apt", "dpkg", "mmdebstrap")):
            (folder / program.name).symlink_to(program)
    return f"{BIN}:{folder}"
