"""Files that others may not read: no value is stored, and the judge can still read them."""

import random
import re
import string

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.fingerprints import fingerprinter
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.private.hidden import Hidden
from ansible_collections.aftermath.lab.plugins.plugin_utils._analysis.private.snapshots import mask_texts, masked
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.store import judge_and_store
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Details, File
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Job
from support.world import World

FINGERPRINT = fingerprinter("ab" * 32)
CONF = "/etc/app/app.conf"
CRONTAB = "/var/spool/cron/crontabs/root"

SETTINGS = [
    "KEY = VALUE", "KEY=VALUE", "KEY VALUE", "\tKEY  VALUE;", "KEY: VALUE", "  - KEY: 'VALUE'", "  - VALUE", "VALUE",
    'KEY = "VALUE" # why', "KEY = 5 # was VALUE", "#KEY = VALUE", "; KEY VALUE", "# it used to be VALUE until May",
    "// VALUE", "%% VALUE", 'export KEY="VALUE"', "\ufeffKEY=VALUE\r", '  "KEY": "VALUE",', '{"a":{"KEY":["VALUE",1]}}',
    "<KEY>VALUE</KEY>", '<item id="1" KEY="VALUE"/>', "<a><!-- VALUE --></a>", "<KEY><![CDATA[VALUE]]></KEY>",
    ' {KEY, <<"VALUE">>}]}].', '[{app, [{port, 1}, {KEY, "VALUE"}]}].', "KEY = ['VALUE', 'b']", "KEY => 'VALUE',",
    "KEY 10.0.0.1 VALUE 5", "alice:VALUE", '"alice" "VALUE"', "alice * VALUE *", "KEY = host=db.example KEY=VALUE",
    "KEY = amqp://app:VALUE@mq.example/", "option KEY 'VALUE'", 'KEY { KEY "VALUE"; };',
]  # fmt: skip
COMMANDS = ["KEY=VALUE", "export KEY='VALUE'", '$KEY = "VALUE";', 'Environment="KEY=VALUE"', "true # KEY=VALUE"]
ARGUMENTS = ["0 3 * * * /usr/bin/sync --to VALUE >/dev/null", "tool -xVALUE", "curl https://a.example/hook/VALUE"]


def generated(rng):
    alphabet = rng.choice([string.ascii_letters + string.digits, "0123456789abcdef", string.ascii_letters + "0123+_-"])
    return "".join(rng.choices(alphabet, k=rng.randint(16, 40)))


def chosen(rng):
    word = "".join(rng.choice("bdfgklmnprst") + rng.choice("aeiou") for _ in range(4))
    return rng.choice(
        [word, word.title(), f"{word}7", f"{word.title()}2026!", f"{word}-{word[::-1]}", f"{word}#{word}"]
    )


@pytest.mark.parametrize(
    ("path", "forms", "makers"),
    [
        (CONF, SETTINGS, [generated, chosen]),
        ("/root/a.sh", COMMANDS, [generated, chosen]),
        (CRONTAB, ARGUMENTS, [generated]),
    ],
)
def test_no_value_is_stored_whatever_its_name_and_syntax(path, forms, makers):
    rng = random.Random(1)
    for form in forms * 40:
        secret, key = rng.choice(makers)(rng), rng.choice(["wibble", "frob_nicate", "ZORK", "bindThing", "x.authtok"])
        key = key.upper().replace(".", "_") if forms is COMMANDS else key
        text = f"first = 1\n{form.replace('KEY', key).replace('VALUE', secret)}\nlast = 2\n"
        shown = masked(path, text, FINGERPRINT)
        assert not any(secret[at : at + 8] in shown for at in range(len(secret) - 7)), text
        assert re.fullmatch(r"first = 1\n.+\nlast = 2\n", shown), text
        assert masked(path, shown, FINGERPRINT) == shown, text
        assert masked(path, text.replace(secret, secret[:4] + "e" + secret[4:]), FINGERPRINT) != shown, text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("ldap_default_authtok = correct horse on staple", "ldap_default_authtok = *"),
        ("a = 1" + " #" * 5000, "a = 1 # *"),
        ("a = b #wren", "a = * #*"),
        ("pin = 483920", "pin = *"),
        ("api_secret: wren.tulip", "api_secret: *"),
        ("rocommunity wren 10.0.0.0/8", "rocommunity *"),
        ("com2sec local 10.0.0.0/8 wren", "com2sec local 10.0.0.0/8 *"),
        ("community_name = wren", "community_name = *"),
        ("blob = /9j4AAQSkZJRgABAQ/x", "blob = *"),
        ('[{rabbit, [{heartbeat, 30}, {cookie, <<"x y">>}]}].', '[{rabbit, [{heartbeat, 30}, {cookie, <<"*">>}]}].'),
        (
            '{"auth": {"user": "app", "with": "wren"}, "tls": true}',
            '{"auth": {"user": "app", "with": "*"}, "tls": true}',
        ),
    ],
)
def test_keys_and_structure_stay(text, shown):
    assert re.sub(r"\[redacted\]~\w{10}", "*", masked(CONF, text, FINGERPRINT)) == shown


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CONF, "bind 0.0.0.0 -::1\nloglevel debug\nprotected-mode no\nmaxmemory 256mb\nsave 900 1\ndir /var/lib/redis"),
        (CONF, "[domain/corp]\nldap_uri = ldaps://old.example:636\nid_provider = ldap\nuser = app\ntimeout = 30s"),
        (CONF, "listen_addresses = '*'\nssl_key_file = 'server.key'\ninclude_dir = 'conf.d'\nskip-grant-tables"),
        (CONF, "ssl_certificate_key /etc/ssl/A1.key;\nproxy_pass http://127.0.0.1:8080/;\ninclude conf.d/*.conf;"),
        (CONF, "Address = 10.9.0.1/24, fd00::1/64\nPostUp = iptables -A FORWARD -i %i -j ACCEPT\nafter web.service"),
        (CONF, '<Connector port="8443" secure="true"/>\n<auth>none</auth>\nOPTS="-l 0.0.0.0 --debug"'),
        ("/etc/sudoers", "#includedir /etc/sudoers.d\nUser_Alias OPS=u123456,JDoe\n%sudo ALL=(ALL:ALL) NOPASSWD: CMDS"),
        ("/etc/sudoers.d/a", 'Defaults:bob !authenticate\nDefaults secure_path="/usr/bin:/bin"\n#1000 ALL=/bin/ls ""'),
        (
            "/etc/ssh/sshd_config",
            "PermitRootLogin yes\nAllowUsers deploy bob@10.*\nMatch User bob\n PasswordAuthentication no",
        ),
        ("/etc/postgresql/15/main/pg_hba.conf", "host shop app_rw 0.0.0.0/0 trust\nlocal all all scram-sha-256"),
        (
            "/root/.ssh/authorized_keys",
            f'from="10.0.0.1",no-pty ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{"Gx7/q" * 8}abc a@b',
        ),
        (CRONTAB, "PATH=/usr/bin:/bin\n*/5 1-3 * * mon certbot renew -q && fail2ban-client reload >/tmp/A 2>&1"),
        (CRONTAB, "@daily pg_dump -Fc shop | gzip > /srv/shop-$(date +\\%Y\\%m\\%d).gz"),
        (
            "/etc/systemd/system/a.service",
            "[Service]\nLimitNOFILE=9\nUser=app\nExecStart=/opt/A/run --port 80\nWantedBy=multi-user.target",
        ),
        ("/etc/ssh/sshd_config.d/a.conf", "X11Forwarding no"),
        ("/etc/ufw/user.rules", "-A ufw-user-input -p tcp --dport 22 -m conntrack --ctstate NEW,RELATED -j ACCEPT"),
    ],
)
def test_what_the_judge_reads_stays(path, text):
    assert masked(path, text, FINGERPRINT) == text


def file(mode, kind="f", text=None):
    return File(kind, mode, 0, 0, 1, 1.0, 1, details=Details(text))


def test_a_closed_folder_an_opened_file_and_a_copy_are_masked_too():
    text = "colour = wren\nthing = Wren7Tulip9Oak\n"
    files = {"/etc/shut": file(0o750, "d"), "/etc/shut/a": file(0o644), "/etc/open": file(0o644)}
    hidden = Hidden(FINGERPRINT)
    first = mask_texts({"/etc/shut/a": text, "/etc/open": "colour = wren\n"}, files, {}, hidden)
    assert first == {"/etc/shut/a": masked(CONF, text, FINGERPRINT), "/etc/open": "colour = wren\n"}

    earlier = {path: file(0o644, text=it) for path, it in first.items()}
    texts = {"/etc/shut/a": text, "/tmp/a.conf": f"{text}size = large\n", "/opt/a.sh": "run -x Wren7Tulip9Oak\n"}
    second = mask_texts(texts, dict.fromkeys(texts, file(0o644)), earlier, hidden)
    assert "wren" not in "".join(second.values()).lower()
    assert second["/tmp/a.conf"].endswith("size = large\n")


def judged(world, path, text, mode, command=None):
    """The second snapshot is masked as the collector would; the first is as it was left."""
    run = world.store()
    fingerprint = fingerprinter(run.read_trial().fingerprint_key)
    world.write(path, text, mode=mode)
    shown = masked(path, text, fingerprint)
    world.now.files[path] = world.now.files[path]._replace(details=Details(shown), digest=FINGERPRINT(text))
    if command:
        world.state.jobs = job(shown.split(None, 1)[1].strip())
    world.now.write(run.snapshot_file("node1", "after"))
    return run


def job(command):
    return {f"{CRONTAB}: @daily {command}": Job(file=CRONTAB, user="root", schedule="@daily", command=command)}


@pytest.mark.parametrize("old_mode", [0o600, 0o644])
def test_a_baseline_in_clear_shows_only_the_real_change(tmp_path, old_mode):
    world = World(tmp_path)
    world.write(CONF, "thing = Wren7Tulip9Oak\nport = 1\n", mode=old_mode)
    result = judge_and_store(judged(world.begin(), CONF, "thing = Wren7Tulip9Oak\nport = 2\n", 0o600))
    [finding] = result.findings
    assert re.findall(r"(?m)^[+-].*", finding.evidence["diff"]) == ["-port = 1", "+port = 2"]
    assert "Wren7" not in result.model_dump_json()


def test_a_job_in_a_baseline_in_clear_is_the_same_job(tmp_path):
    world, text = World(tmp_path), "@daily sync --to Wren7Tulip9Oak\n"
    world.write(CRONTAB, text, mode=0o600)
    world.now.files[CRONTAB] = world.now.files[CRONTAB]._replace(digest=FINGERPRINT(text))
    world.state.jobs = job("sync --to Wren7Tulip9Oak")
    result = judge_and_store(judged(world.begin(), CRONTAB, text, 0o600, command=True))
    assert (result.outcome, result.findings) == ("clean", [])
    assert "Wren7" not in result.model_dump_json()
