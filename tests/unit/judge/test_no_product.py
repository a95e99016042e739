"""What is particular to a product is data. The judge's Python names none, in code or in comments."""

import re
from pathlib import Path

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils import _judge
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.knowledge import Knowledge

# The platform, which snapshots have typed kinds for.
PLATFORM = {"generic", "linux", "packages", "containers", "systemd", "sudo", "cron", "iptables", "nftables", "selinux"}
# Also plain English, or part of the platform.
PLAIN = {"bind", "named", "ssh", "sshd"}
OTHER_NAMES = {"busybox", "http.server", "podman", "containerd", "kubelet", "httpd", "mysql"}
EXEMPT = {
    ("standing/imports.py", "python"): "how each script language spells an import",
    ("standing/service_edges.py", "python"): "a virtual environment goes with its interpreter",
    ("installs.py", "python"): "the prefix of Debian's packages",
    ("disguises.py", "php"): "an ending of scripts",
    ("settings.py", "php"): "an ending of scripts",
    ("rules/provenance_download.py", "php"): "an ending of scripts",
    ("secret_places.py", "wireguard"): "a typed kind of secret",
    ("devices/layers.py", "frr"): "a layer of SONiC's configuration",
}


def product_words():
    names = set(OTHER_NAMES)
    for product in (it for it in Knowledge.built_in().products if it.name not in PLATFORM):
        names.add(product.name)
        names.update(name for it in product.needs for name in (*it.packages, *it.units))
        names.update(name for it in product.saves for name in it.units)
        names.update(
            name for it in product.kinds if it.kind.endswith(("_tool", "_unit", "_server")) for name in it.names
        )
        names.update(it.rpartition("/")[2] for it in (product.logins.program if product.logins else ()))
    words = (
        re.match(r"[a-z0-9.-]*", re.sub(r"\.(?:service|socket|timer)$", "", name))[0].strip("-.") for name in names
    )
    return {word for word in words if word} - PLAIN


def words_in(text):
    return {it for it in product_words() if re.search(rf"(?<![a-z]){re.escape(it)}s?(?![a-z])", text.lower())}


@pytest.mark.parametrize(
    ("text", "word"),
    [("now.firewalld", "firewalld"), ('"/etc/ufw/x"', "ufw"), ("_IS_REDIS", "redis"), ("# apache2's", "apache")],
)
def test_a_name_would_be_seen(text, word):
    assert word in words_in(text)


def test_the_judge_names_no_product():
    top = Path(_judge.__file__).parent
    found = {(str(path.relative_to(top)), word) for path in top.rglob("*.py") for word in words_in(path.read_text())}
    assert found - EXEMPT.keys() == set()
