import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.bare_secrets import bare_secrets

HEX = "9f86d081884c7d659a2feaa0c55ad015"


@pytest.mark.parametrize(
    ("command", "output", "found"),
    [
        ("openssl rand -hex 16", f"{HEX}\n", [HEX]),
        ("openssl rand -base64 13", "q8Zr/3kLm0Pw9xYt1A==\n", ["q8Zr/3kLm0Pw9xYt1A=="]),
        ("cat /root/.pgrepl_pass", "winter2026\n", ["winter2026"]),
        ('echo "generated: $PW"; uptime', f"generated: {HEX}\n 10:00 up 2 min\n", [HEX]),
        ("cat /etc/machine-id", f"{HEX}\n", []),
        ("cat /etc/passwd | cut -d: -f1", "root\ndeploy01\n", []),
        ("cat /proc/sys/kernel/random/boot_id", "1b4e28ba-2fa1-11d2-883f-0016d3cca427\n", []),
        ("echo password set; systemctl is-active ssh", "password set\nactive\n", []),
    ],
)
def test_the_command_shows_what_a_bare_word_is(command, output, found):
    assert list(bare_secrets(command, output)) == found
