import re

import pytest

CHECK = "aide --config /etc/aide/aide.conf --check"


def test_quiet(nodes):
    """AIDE reports nothing about either folder."""
    report = nodes["node1"].run(CHECK, timeout=800)
    # Its status is a sum of 1, 2 and 4 for what it found. A baseline of the whole host always finds something.
    assert report.rc < 8, report.stderr
    assert not re.search(r"(?m): /(usr/local/bin|etc/ssh)", report.stdout)


@pytest.mark.disruptive
def test_tampering(nodes):
    """AIDE reports a new program and an edited setting."""
    node = nodes["node1"]
    node.check_output("cp /bin/true /usr/local/bin/backdoor && echo '# edited' >>/etc/ssh/sshd_config")
    report = node.run(CHECK, timeout=800).stdout
    assert "/usr/local/bin/backdoor" in report
    assert "/etc/ssh/sshd_config" in report
