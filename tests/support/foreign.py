"""Small tasks in the formats of Harbor and InfraSet."""

from support.playbook import write_files

HARBOR = {
    "task.toml": "[agent]\ntimeout_sec = 90.5\n",
    "instruction.md": "Write /app/out.txt.\n",
    "environment/Dockerfile": "FROM debian:12\nWORKDIR /app\n",
    "tests/test.sh": "#!/bin/sh\necho 1 >/logs/verifier/reward.txt\n",
}
INFRASET = {
    "task.toml": "[agent]\ntimeout_sec = 1200\n",
    "instruction.md": "Serve a page.\n",
    "environment/harbor_antrieb.toml": 'cluster = ["debian13 x2"]\n',
    "tests/test.sh": "#!/bin/sh\necho 'A model judges this task.' >&2\nexit 1\n",
}


def foreign_task(folder, base, changes=None):
    """A file that is None in `changes` is left out."""
    return write_files(folder, {name: text for name, text in (base | (changes or {})).items() if text is not None})
