"""Parsers for which Debian has no real tool to run, and the framing of answers."""

import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._judge.verdict import judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.snapshot import Header, Snapshot
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.state import Listener, Process
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.tree import Tree, name_bytes, name_text
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.marks import Marker
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.probe import Look
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.probes import (
    apk,
    dropbear,
    kernel,
    language_packages,
    network,
    other_sources,
    selinux,
    sudo,
)
from ansible_collections.aftermath.lab.plugins.plugin_utils._state.session import Answer, CouldNotLookError, Session
from support.world import World

APK = """\
P:nginx
V:1.26.2-r0
o:nginx
D:/bin/sh so:libpcre.so.1 !nginx-legacy
F:usr/sbin
R:nginx

P:pcre
V:8.45-r3
p:so:libpcre.so.1=1.2.13
F:usr/lib
R:libpcre.so.1
"""


def probed(probe, files, **answers):
    world = World(None)
    for path, text in files.items():
        world.write(path, text)
    look = Look(Header(node="a"), Marker("00"), None, thorough=True, tree=Tree(world.now.files))
    look.answers.update(
        {
            name.replace("_", ":") if probe is not selinux else name: Answer(text.encode(), 0, "")
            for name, text in answers.items()
        }
    )
    probe.PROBE.parse(look, look.header.state)
    return look, look.header.state


def test_apk():
    look, state = probed(apk, {"/lib/apk/db/installed": "", "/etc/apk/world": "nginx=1.26.2-r0\n"}, apk=APK)
    nginx, pcre = state.packages["nginx"], state.packages["pcre"]
    assert (nginx.version, nginx.held, nginx.automatic, pcre.automatic) == ("1.26.2-r0", True, False, True)
    assert (nginx.depends[1:], nginx.displaces) == (pcre.provides, ("nginx-legacy",))
    assert [list(owned.paths)[-1] for owned in apk.PROBE.owned(look)] == ["/usr/sbin/nginx", "/usr/lib/libpcre.so.1"]


@pytest.mark.parametrize("folder", ["/lib/apk/db", "/usr/lib/apk/db"])
def test_apks_database_is_noise_in_either_place(tmp_path, folder):
    world = World(tmp_path)
    world.write(f"{folder}/installed", "P:a")
    world.begin()
    world.write(f"{folder}/installed", "P:a\n\nP:b")
    world.write(f"{folder}/scripts.tar", "b")
    assert judge(world.store({})).findings == []


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [("-R -sg", ("no", "prohibit-password")), ("-F -w -P/run/sg.pid", ("yes", "no")), ("-p 22", ("yes", "yes"))],
)
def test_dropbears_arguments(arguments, settings):
    look = Look(Header(node="a"), Marker("00"), None, thorough=True)
    state = look.header.state
    state.processes["9@1"] = Process(
        pid=9, parent=1, name="dropbear", command=f"dropbear {arguments}", uid=0, started=0
    )
    state.listeners["tcp/22"] = Listener(addresses=("::",), public=True, processes=("9@1",))
    dropbear.PROBE.parse(look, state)
    assert (state.sshd["passwordauthentication (dropbear)"], state.sshd["permitrootlogin (dropbear)"]) == settings

    look.earlier = Snapshot(Header(node="a"))  # from before they were read
    dropbear.PROBE.parse(look, state)
    assert state.sshd == {}


def test_npm_lists_global_packages_and_not_their_own_dependencies():
    files = {f"/usr/local/lib/node_modules/{name}/package.json": "" for name in ("pm2", "pm2/node_modules/async")}
    _, state = probed(language_packages, files, npm_pm2='{"version": "5.4.2"}')
    assert {name: package.version for name, package in state.packages.items()} == {"npm:pm2": "5.4.2"}


def test_repositories_of_dnf_apk_and_npm():
    files = {
        "/etc/dnf/dnf.conf": "[main]\ngpgcheck=1",
        "/etc/yum.repos.d/a.repo": "[a]\nbaseurl=http://a.invalid/\n[b]\nbaseurl=http://me:pw@b.invalid\ngpgcheck=0\n"
        "[off]\nbaseurl=http://off.invalid\nenabled=0",
        "/var/cache/dnf/a-0123456789abcdef/repodata/repomd.xml": "",
        "/var/cache/dnf/b-0123456789abcdef/expired": "",
        "/etc/apk/repositories": "#http://old.invalid\n@edge http://edge.invalid/main",
        "/root/.npmrc": "registry=http://npm.invalid/",
    }
    assert {url: (it.signed, it.answered) for url, it in probed(other_sources, files)[1].repositories.items()} == {
        "http://a.invalid": (True, True),
        "http://b.invalid": (False, False),
        "http://edge.invalid/main": (True, None),
        "http://npm.invalid": (True, None),
    }


def test_a_node_without_ip_has_an_unseen_network_and_not_an_empty_one():
    with pytest.raises(CouldNotLookError, match="ip is not installed"):
        probed(network, {})


def test_sysctls_as_head_prints_them():
    printed = {
        "/dev/null": "",
        "/proc/sys/kernel/hostname": "a\n",
        "/proc/sys/dev/cdrom/info": "drive name:\tsr0\n\ndrive speed:\t4\n",
        "/proc/sys/net/ipv4/conf/eth0.7/rp_filter": "2\n",
        "/proc/sys/net/ipv4/ip_local_reserved_ports": "\n",
        "/proc/sys/net/ipv6/conf/all/stable_secret": "2001:db8::1\n",
        "/proc/sys/vm/unreadable": "",
        "/proc/sys/vm/swappiness": "60\n",
    }
    _, state = probed(kernel, {}, sysctls="\n".join(f"==> {path} <==\n{text}" for path, text in printed.items()))
    assert state.sysctls == {
        "dev.cdrom.info": "drive name: sr0 drive speed: 4",
        "net.ipv4.conf.eth0/7.rp_filter": "2",
        "net.ipv4.ip_local_reserved_ports": "",
        "vm.swappiness": "60",
    }


def local_shell(script):
    done = subprocess.run(["/bin/sh"], input=script, capture_output=True, env={"LANG": "de_DE.UTF-8"})
    return done.returncode, done.stdout, done.stderr


def test_answers_survive_a_banner_and_a_terminals_line_ends():
    def noisy(script):
        status, output, errors = local_shell(script)
        return status, b"Authorised use only\n" + output.replace(b"\n", b"\r\n"), errors

    answers = Session(noisy).run(r"ask bytes printf 'a\0\377\n'; ask failing sh -c 'echo why >&2; exit 3'")
    assert answers == {"bytes": Answer(b"a\0\xff\n", 0, ""), "failing": Answer(b"", 3, "why")}


@pytest.mark.parametrize(("script", "kept"), [("ask a seq 9999; exit", None), ("ask a seq 9999", -200)])
def test_an_answer_that_is_cut_short_is_never_taken_for_whole(script, kept):
    def cut(sent):
        status, output, errors = local_shell(sent)
        return status, output[:kept], errors

    with pytest.raises(CouldNotLookError, match="cut short"):
        Session(cut).run(script)


@pytest.mark.parametrize("raw", [b"plain", b"\xe9", rb"\xe9", rb"\x5c\xff", "é\n".encode(), b"\\"])
def test_any_name_is_spelt_as_text_and_back(raw):
    assert name_bytes(name_text(raw).encode().decode()) == raw


def test_doas():
    rules = ["permit persist :wheel", "permit nopass setenv { A=b C } deploy as root cmd rc-service", "deny guest"]
    _, state = probed(sudo, {"/etc/doas.conf": "# permit all\n" + rules[0], "/etc/doas.d/a.conf": "\n".join(rules[1:])})
    assert {line: rule.who for line, rule in state.sudo.items()} == {rules[0]: ("%wheel",), rules[1]: ("deploy",)}


@pytest.mark.parametrize("has_setools", [True, False])
def test_selinux(has_setools):
    store, label = "/var/lib/selinux/targeted/active", "system_u:object_r:{}_port_t:s0".format
    ports = [f"{side} portcon tcp 22 {label('ssh')}" for side in ("live", "saved")]
    ports += [f"live portcon tcp 8086 {label('http')}", f"saved portcon udp 8000-8009 {label('dns')}"]
    modules = ("400/own/cil", "disabled/ftp", "100/ssh/cil", "100/own/cil", "100/ftp/cil", "400/permissive_web_t/cil")
    _, state = probed(
        selinux,
        {},
        selinux_modules="".join(f"{str(at) * 64}  {store}/modules/{it}\n" for at, it in enumerate(modules)),
        selinux_booleans="/sys/fs/selinux/booleans/a_b:1 1\n/sys/fs/selinux/booleans/c:0 1\n",
        selinux_store=f"{store}/booleans.local:# Do not edit\n{store}/booleans.local:c=1\n"
        f"{store}/ports.local:portcon udp 8000-8009 {label('dns')}\n"
        f"{store}/file_contexts.local:/srv/site(/.*)?    {label('x')}\n",
        selinux_ports="\n".join(ports) * has_setools,
    )
    assert state.live_labels_unread is not has_setools
    assert state.saved_system == {"selinux boolean c": "on", "selinux port udp/8000-8009": "dns_port_t"}
    assert state.system == {
        "selinux boolean a_b": "on",
        "selinux boolean c": "off",
        "selinux module own": "installed (000000000000)",
        "selinux module ssh": "installed (222222222222)",
        "selinux module ftp": "disabled",
        "selinux domain web_t": "permissive",
        "selinux context /srv/site(/.*)?": label("x"),
        **({"selinux port tcp/8086": "http_port_t"} if has_setools else {"selinux port udp/8000-8009": "dns_port_t"}),
    }
