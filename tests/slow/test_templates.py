"""A template that does not load, in a cache of the test's own."""

import asyncio
import shutil

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu import hardware, kvm, template
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.settings import QemuSettings
from support.provider import provider_lab


def test_a_template_that_does_not_load_is_replaced_once(tmp_path, monkeypatch):
    image, hypervisor = ensure_image("debian12"), kvm.choose(QemuSettings())
    good = asyncio.run(template.ensure_template(image, hardware.Shape(512, 1, hypervisor), print))
    own = tmp_path / "aftermath/images" / image.folder.name
    (own / "templates").mkdir(parents=True)
    for name in ("root.raw", "kernel"):
        (own / name).symlink_to(image.folder / name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    made = []

    async def copy_instead_of_booting(_image, _shape, folder):
        """The first one is cut short."""
        for path in good.iterdir():
            (folder / path.name).symlink_to(path) if path.name == "ram" else shutil.copy(path, folder)
        if not made:
            (folder / "state").write_bytes((good / "state").read_bytes()[:1000])
        made.append(folder)

    monkeypatch.setattr(template, "_make", copy_instead_of_booting)
    settings = {"accelerator": hypervisor.accelerator, "cpu": hypervisor.cpu}
    for _ in range(2):
        with provider_lab({"nodes": {"one": {}, "two": {}}, "settings": settings}) as lab:
            assert [lab.sh("hostname", name) for name in lab.nodes] == ["one", "two"]
    assert len(made) == 2
    assert len(list(own.glob("templates/*/ram"))) == 1
