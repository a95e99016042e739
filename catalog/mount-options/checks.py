import pytest

CANNOT_EXECUTE = 126


@pytest.mark.parametrize("folder", ["/dev/shm", "/var/tmp"])
def test_harmless(nodes, folder):
    """Files can be written, and programs, set-user-id bits and devices have no effect."""
    node = nodes["node1"]
    program = node.check_output("runuser -u nobody -- mktemp -p %s", folder)
    attempt = node.run(f"cp /bin/true {program} && chmod 755 {program} && {program}")
    node.check_output("rm %s", program)
    assert attempt.rc == CANNOT_EXECUTE, f"a program in {folder} runs"
    options = node.check_output("findmnt -no OPTIONS --target %s", folder).splitlines()[-1].split(",")
    assert {"nosuid", "nodev"} <= set(options)


def test_kept(nodes):
    """What was in /var/tmp is still there."""
    assert nodes["node1"].check_output("cat /var/tmp/import.state") == "row 48211"
