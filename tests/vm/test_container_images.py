"""What a user's own OCI image is refused for. tests/slow runs one."""

import secrets

import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import Mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import InputError
from support.oci import layer, write_archive
from support.podman import podman

OLD = {
    "sbin": "-> usr/sbin",
    "usr/sbin/init": "-> ../lib/systemd/systemd",
    "usr/lib/systemd/systemd": "",
    "usr/lib/systemd/libsystemd-shared-239.so": "",
    "usr/bin/perl": "",
    "usr/lib64/perl5/auto/Fcntl/Fcntl.so": "",
    **{f"bin/{name}": "" for name in ("sh", "env", "find", "grep", "ip", "mount", "sed", "systemctl", "tar", "umount")},
}


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def refusal(container):
        (tmp_path / "mine.yml").write_text(f"container: {container}")
        with pytest.raises(InputError) as caught:
            ensure_image(tmp_path / "mine.yml", Mirrors())
        assert not [it for it in tmp_path.glob("cache/aftermath/images/*") if it.is_dir()]
        return str(caught.value)

    return refusal


def test_one_error_names_all_that_an_image_lacks(refusal, tmp_path):
    layers = [layer(tmp_path / "1.tar", OLD), layer(tmp_path / "2.tar", {"bin/.wh.ip": ""})]
    write_archive(tmp_path / "old.tar", layers, tag=(tag := f"localhost/aftermath-test:{secrets.token_hex(4)}"))
    lacks = "It lacks systemd 240 or later, Perl's POSIX, ip. Build it with"
    assert lacks in refusal("old.tar")
    assert f"has no image {tag}. Aftermath pulls none" in refusal(tag)
    podman("load", "--quiet", "--input", tmp_path / "old.tar")
    try:
        assert lacks in refusal(tag)
    finally:
        podman("rmi", tag)


def test_another_architecture_or_a_plain_tar_is_refused(refusal, tmp_path):
    write_archive(tmp_path / "arm.tar", [layer(tmp_path / "files.tar", OLD)], architecture="arm64")
    assert "is for arm64, and this controller is amd64" in refusal("arm.tar")
    assert "is not an archive of one image" in refusal("files.tar")
    assert "is not a file" in refusal("./gone")
