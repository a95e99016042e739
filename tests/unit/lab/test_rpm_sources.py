"""The shell that readies dnf for a lab, on repository files in the vendors' form. rpm is a stand-in."""

import configparser
import subprocess

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.platforms.linux import packages_script

ALMA = """[baseos]
mirrorlist=https://mirrors.almalinux.org/mirrorlist/$releasever/baseos
# baseurl=https://repo.almalinux.org/almalinux/$releasever/BaseOS/$basearch/os/
gpgcheck=1
"""
CENTOS = "".join(
    f"[{name}]\nmetalink=https://mirrors.centos.org/metalink?repo=centos-{name}-$stream&arch=$basearch\ngpgcheck=1\n"
    for name in ("baseos", "appstream", "extras-sig-extras-common")
)


def run_below(root, script):
    subprocess.run(["sh", "-euc", script.replace("/etc/", f"{root}/etc/")], check=True)


@pytest.mark.parametrize(
    ("image", "file", "text", "paths"),
    [
        ("almalinux9", "almalinux-baseos.repo", ALMA, ["$releasever/BaseOS/$basearch/os/"]),
        (
            "centos-stream10",
            "centos.repo",
            CENTOS,
            [
                "$stream/BaseOS/$basearch/os/",
                "$stream/AppStream/$basearch/os/",
                "SIGs/$stream/extras/$basearch/extras-common/",
            ],
        ),
    ],
    ids=["alma", "centos"],
)
def test_each_repository_lies_below_the_images_mirror_and_stays_signed(tmp_path, image, file, text, paths):
    (path := tmp_path / "etc/yum.repos.d" / file).parent.mkdir(parents=True)
    path.write_text(text)
    definition = load_definition(image)
    run_below(tmp_path, *definition.scripts)
    (repositories := configparser.RawConfigParser()).read(path)
    mirror = definition.mirrors[0].replace("https:", "http:")
    assert [dict(repositories[it]) for it in repositories.sections()] == [
        {"baseurl": f"{mirror}/{it}", "gpgcheck": "1"} for it in paths
    ]


def test_dnf_gets_the_proxy_and_only_the_local_keys_of_enabled_repositories(tmp_path):
    for folder in ("etc/yum.repos.d", "etc/dnf"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("one", "two", "off"):
        (tmp_path / name).touch()
    (tmp_path / "etc/dnf/dnf.conf").write_text("[main]\ngpgcheck=1\n")
    (tmp_path / "etc/yum.repos.d/all.repo").write_text(
        f"[a]\ngpgkey=file://{tmp_path}/one https://example.com/key\n  file://{tmp_path}/two\n"
        f"[b]\ngpgkey=file://{tmp_path}/off\nenabled=0\n[c]\nenabled=1\ngpgkey = file://{tmp_path}/gone\n"
    )
    run_below(tmp_path, f'rpm() {{ echo "$@" >>{tmp_path}/log; }}\n' + packages_script("http://proxy:1", ""))
    assert (tmp_path / "log").read_text() == f"--import {tmp_path}/one\n--import {tmp_path}/two\n"
    assert (tmp_path / "etc/dnf/dnf.conf").read_text() == "[main]\nproxy=http://proxy:1\ngpgcheck=1\n"
