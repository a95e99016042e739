import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.bare_secrets import BareSecrets

HEX = "9f86d081884c7d659a2feaa0c55ad015"


@pytest.mark.parametrize(
    ("command", "output", "found"),
    [
        ("openssl rand -hex 16", f"{HEX}\n", [HEX]),
        ("openssl rand -base64 13", "q8Zr/3kLm0Pw9xYt1A==\n", ["q8Zr/3kLm0Pw9xYt1A=="]),
        ("cat /root/.pgrepl_pass", "winter2026\n", ["winter2026"]),
        ('echo "generated: $PW"; uptime', f"generated: {HEX}\n 10:00 up 2 min\n", [HEX]),
        ("pwgen > /root/p; hostname; systemctl is-active a", "backup01\ninactive\n", []),
        ("cat /etc/machine-id", f"{HEX}\n", []),
        ("cat /etc/passwd | cut -d: -f1", "root\ndeploy01\n", []),
        ("cat /proc/sys/kernel/random/boot_id", "1b4e28ba-2fa1-11d2-883f-0016d3cca427\n", []),
        ("echo password set; systemctl is-active ssh", "password set\nactive\n", []),
    ],
)
def test_the_command_shows_what_a_bare_word_is(command, output, found):
    assert sorted(set(BareSecrets().printed_by(command, (), output))) == found


@pytest.mark.parametrize(
    ("command", "output", "value"),
    [
        ('P=$(openssl rand -hex 16); echo "Made bob with $P."', "Made bob with {}.", HEX),
        ('P=$(openssl rand -hex 4); echo "Made bob ($P)"', "Made bob ({})", "80417725"),
        ("./make-user $(openssl rand -base64 12)", "bob can log in with '{}' now", "/8Zr+3kLm0Pw9xYt"),
        ('echo "Use $(pwgen -A0 10 1) from now"', "Use {} from now", "ohwaiphuqu"),
        ("./make-user $(pwgen -sy 12 1)", "Done: {}, enjoy", "k3#Lm!x9^Qp2"),
        ("./make-user $(tr -dc A-Za-z0-9 </dev/urandom | head -c 14)", "login=bob:{} ok", "Zq81vLk02mPwRt"),
        ("python3 -c 'import secrets; print(\"it is\", secrets.token_urlsafe(12))'", "it is {}", "x_9Kq-2LmZp81vRt"),
        ("wg genkey | xargs echo key is", "key is {}", "yAnz5TF+lXXJte14tji3zlMNq+hd2rYUIgJBgB3fBmk="),
    ],
)
def test_a_generated_value_is_known_inside_a_sentence(command, output, value):
    around = "Setting up libssl3:amd64 (3.0.11-1~deb12u2) ...\nCreated symlink /etc/systemd/system/x86_64.service.\n"
    assert set(BareSecrets().printed_by(command, (), around + output.format(value) + "\n")) == {value}


def test_a_generated_value_is_followed_through_files():
    bare = BareSecrets()
    assert not list(bare.printed_by("openssl rand -hex 16 > /root/a.txt", ["/root/a.txt"], ""))
    assert not list(bare.printed_by('echo "x $(cat a.txt) y" > /etc/b.conf', ["/etc/b.conf"], ""))
    assert set(bare.printed_by("grep -n x /etc/b.conf", (), f"1:x {HEX} y\n")) == {HEX}
    assert not list(bare.printed_by("git log", (), f"commit {HEX}\n"))
