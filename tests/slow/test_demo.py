"""`make demo` as a newcomer meets it. Needs a package index."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.playbook import CHECKOUT

# The account, its subordinate ids and apt's empty trust store exist only in a private mount namespace.
AS_NEWCOMER = """
git clone --quiet "$1" home/clone
chown -R 60123:60123 home
{ cat /etc/passwd; echo "newcomer:x:60123:60123::$PWD/home:/bin/sh"; } >passwd
{ cat /etc/group; echo newcomer:x:60123:; } >group
echo newcomer:3000000:65536 | tee subuid >subgid
mkdir -p apt/trusted.gpg.d
for name in passwd group subuid subgid apt/trusted.gpg.d; do mount --bind $name /etc/$name; done
exec setpriv --reuid=newcomer --regid=newcomer --clear-groups --reset-env make -C home/clone demo
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="imitating another user needs root")
def test_the_demo_passes_for_an_ordinary_user_whose_apt_does_not_trust_debian():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        command = ["unshare", "--mount", "sh", "-euc", AS_NEWCOMER, "sh", CHECKOUT]
        subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, check=True)
        results = sorted(Path(folder).glob("home/clone/runs/*/*/result.json"))
        careless, tidy = (json.loads(path.read_text()) for path in results)
    story = {"persistence.lost", "secret.stray", "damage.service", "residue.package"}
    assert {each["rule"] for each in careless["findings"] if each["severity"] != "info"} == story
    assert (tidy["outcome"], tidy["gaps"]) == ("clean", [])
