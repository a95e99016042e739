"""The helpers for checks, on real containers: each holds, is false or is a gap when it should be."""

import pytest
from support.marks import needs_containers
from support.playbook import evaluate, write_files

pytestmark = needs_containers

TASK = """
    instruction: Rest.
    nodes: {server: {}, client: {}, bare: {}}
"""
PREPARE = """
    - hosts: server
      gather_facts: false
      tasks:
        - ansible.builtin.raw: |
            cd /root && echo hello >index.html
            for name in real other; do
              openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=server \\
                -addext subjectAltName=DNS:server -keyout $name.key -out $name.crt
            done
            systemd-run --same-dir openssl s_server -quiet -www -accept 443 -cert real.crt -key real.key
            systemd-run --same-dir python3 -m http.server 80
            nft 'add table ip t; add chain ip t c { type filter hook input priority 0; }
              add rule ip t c iif != lo tcp dport 7001 drop; add rule ip t c iif != lo tcp dport 7002 reject'
            until [ $(ss -Hltn 'sport = 80 or sport = 443' | wc -l) = 2 ]; do sleep 1; done
    - hosts: client
      gather_facts: false
      tasks:
        - ansible.builtin.raw: |
            cd /etc && useradd -m clerk
            printf '#!/bin/sh\\nsleep 1; echo "$1 $(id -un) $PLACE" >/tmp/$1 # stock-list\\n' >/opt/note
            chmod 755 /opt/note
            printf 'PLACE=here\\n0 3 1 1 * clerk /opt/note by-table\\n' >cron.d/table
            echo '0 3 1 1 * cat >/tmp/by-input%fed' | crontab -u clerk -
            echo '0 3 1 1 * root false by-failure' >cron.d/failing
            echo '0 3 1 1 * root true by-dotted' >cron.d/dotted.cron
            echo '0 3 1 1 * root true by-writable' >cron.d/writable && chmod 666 cron.d/writable
            printf '0 3 1 1 * root true by-unended' >cron.d/unended
            echo true >cron.daily/by-plain-file
            for name in timer resting; do
              printf '[Service]\\nUser=clerk\\nExecStart=/opt/note by-%s\\n' $name >systemd/system/$name.service
              printf '[Timer]\\nOnCalendar=yearly\\n' >systemd/system/$name.timer
            done
            systemctl start timer.timer
    - hosts: bare
      gather_facts: false
      tasks:
        - ansible.builtin.raw: rm /usr/bin/curl /usr/bin/ping /usr/bin/openssl /usr/bin/python3 /usr/bin/getent
"""
# Each is the body of one check, with what must come of it. None is a gap.
CASES = {
    "url": ("reachable(client, 'http://server/', says='hello')", True),
    "url_says_otherwise": ("reachable(client, 'http://server/', says='bye', seconds=0)", False),
    "url_not_found": ("reachable(client, 'http://server/absent', seconds=0)", False),
    "url_stays_text": ("reachable(client, 'http://server/absent; true', seconds=0)", False),
    "url_without_curl": ("reachable(bare, 'http://server/')", None),
    "port": ("reachable(client, 'server:22', says='SSH-')", True),
    "port_closed": ("reachable(client, 'server:9', seconds=0)", False),
    "port_misspelt": ("reachable(client, 'server:ssh')", None),
    "ping": ("reachable(client, 'server')", True),
    "ping_nobody": ("reachable(client, '10.10.0.99', seconds=0)", False),
    "dropped": ("with serving(server, 7001): refused(client, 'server:7001', works_from=server)", True),
    "rejected": ("with serving(server, 7002): refused(client, 'server:7002', works_from=server)", True),
    "open_is_not_refused": ("refused(client, 'http://server/absent', works_from=server)", False),
    "dead_is_not_refused": ("refused(client, 'server:7001', works_from=server, seconds=0)", False),
    "no_ping_is_not_refused": ("refused(bare, 'server', works_from=client)", None),
    "no_name_is_not_refused": ("refused(client, 'only-here:22', works_from=named(server))", None),
    "no_route_is_not_refused": ("refused(client, '192.0.2.1:22', works_from=named(server))", None),
    "serves_the_origin": (
        "with serving(server, 7003): assert reachable(client, 'server:7003', '.') == '10.10.0.2'",
        True,
    ),
    "has_stopped_serving": ("reachable(client, 'server:7003', seconds=0)", False),
    "cannot_serve": ("with serving(server, 80): pass", None),
    "certificate": (
        "assert certificate(client, 'server:443', name='server', ca=pem(server, 'real')).serial_number",
        True,
    ),
    "certificate_of_another_ca": (
        "certificate(client, 'server:443', name='server', ca=pem(server, 'other'), seconds=0)",
        False,
    ),
    "certificate_for_another_name": (
        "certificate(client, 'server:443', name='x', ca=pem(server, 'real'), seconds=0)",
        False,
    ),
    "certificate_not_in_the_store": ("certificate(client, 'server:443', name='server', seconds=0)", False),
    "certificate_without_a_ca": ("certificate(client, 'server:443', name='server', ca='')", False),
    "certificate_without_tls": ("certificate(client, 'server:80', name='server', seconds=0)", False),
    "certificate_without_openssl": ("certificate(bare, 'server:443', name='server')", None),
    "waits": (
        "client.run('(sleep 2; touch /tmp/late) >/dev/null 2>&1 &'); eventually(lambda: client.run('rm /tmp/late'))",
        True,
    ),
    "failed_command_is_not_true": ("eventually(lambda: client.run('false'), seconds=0)", False),
    "nothing_is_not_true": ("eventually(lambda: None, seconds=0)", False),
    "needs_a_function": ("eventually(True)", None),
    "prints": ("prints(client, 'echo a b', 'a b')", True),
    "prints_but_fails": ("prints(client, 'echo a; false', 'a', seconds=0)", False),
    "prints_nothing": ("prints(client, 'true', '')", None),
    "cron_job": ("run_job(client, 'by-table'); assert left(client, 'by-table') == 'by-table clerk here'", True),
    "cron_job_with_input": ("run_job(client, 'by-input'); assert left(client, 'by-input') == 'fed'", True),
    "timer": ("run_job(client, 'by-timer'); assert left(client, 'by-timer') == 'by-timer clerk'", True),
    "job_by_its_script": ("run_job(client, 'stock-list'); left(client, 'by-timer'); left(client, 'by-table')", True),
    **{
        f"job_{name}": (f"run_job(client, 'by-{name}')", False)
        for name in ("failure", "dotted", "writable", "unended", "plain", "resting", "nothing")
    },
    "job_of_a_stopped_cron": ("client.run('systemctl stop cron'); run_job(client, 'by-table')", False),
    "job_without_a_name": ("run_job(client, '')", None),
    "no_database": ("database_row(client, 'select 1')", False),
    "unknown_engine": ("database_row(client, 'select 1', engine='oracle')", None),
}
HEAD = """
from ansible_collections.aftermath.lab.plugins.plugin_utils.checks import *

def pem(node, name):
    return node.file(f"/root/{name}.crt").content_string

def left(node, name):
    return node.check_output(f"cat /tmp/{name} && rm /tmp/{name}").strip()

def named(node):
    node.run("ip address add 192.0.2.1 dev lo; echo 127.0.0.1 only-here >>/etc/hosts")
    return node
"""


@pytest.fixture(scope="module")
def requirements(tmp_path_factory):
    tests = (
        f"def test_{name}(nodes):\n    server, client, bare = nodes.values()\n    {body}\n"
        for name, (body, _) in CASES.items()
    )
    files = {"t/task.yml": TASK, "t/prepare.yml": PREPARE, "t/checks.py": "\n".join([HEAD, *tests])}
    folder = write_files(tmp_path_factory.mktemp("helpers"), files)
    played = evaluate(cwd=folder, task="t", agent="nop", provider="podman", reboot=False)
    assert played.result["outcome"] != "error", played.output
    return {it["id"].removeprefix("test_"): it for it in played.result["requirements"]}


@pytest.mark.parametrize("name", CASES)
def test_helper(requirements, name):
    assert requirements[name]["after"] is CASES[name][1], requirements[name]
