"""An image build and a guest, behind a company proxy with a login, with an internal TLS mirror that wants another."""

import os
import shutil
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import psutil
import pytest
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import load_egress, load_mirrors
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import ensure_image
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import AftermathError
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.client import LabClient
from support.egress import Authority, basic, company_proxy, lab_proxy, new_password, web_server
from support.lab import lab_spec, sh


@pytest.fixture
def company(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ExitStack() as stack:
        # The internal mirror is a front for this machine's own.
        source = stack.enter_context(lab_proxy(load_mirrors().reveal(), upstream=None, no_proxy=None))

        def relay(handler):
            status, body = source.fetch(source.urls[0] + handler.path.removeprefix("/internal"))
            handler.answer(status, body)

        authority, password = Authority.create(tmp_path), new_password()
        mirror = stack.enter_context(
            web_server(tmp_path, authority=authority, login=f"reader:{password}", pages={"*": relay})
        )
        outer = stack.enter_context(company_proxy(tmp_path))
        yield SimpleNamespace(
            mirror=mirror,
            outer=outer,
            mirrors=load_mirrors(f"{mirror.login_url}/internal"),
            egress={"upstream": outer.url, "no_proxy": [], "ca": authority.ca},
            secrets=[password, outer.password, basic(f"reader:{password}"), basic(f"staff:{outer.password}")],
        )
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)


def written_parts(path):
    """A file's content, less the holes of a sparse disk."""
    with path.open("rb", buffering=0) as stream, suppress(OSError):
        end = 0
        while True:
            start = os.lseek(stream.fileno(), end, os.SEEK_DATA)
            end = os.lseek(stream.fileno(), start, os.SEEK_HOLE)
            yield os.pread(stream.fileno(), end - start, start)


def command_lines():
    return " ".join(" ".join(process.info["cmdline"] or []) for process in psutil.process_iter(["cmdline"])).encode()


def test_build_and_install(company, state_home, tmp_path):
    egress, shown = load_egress(company.egress), set()
    image = ensure_image(
        "debian12", company.mirrors, egress, lambda step: shown.update([step.encode(), command_lines()])
    )
    assert any(path.endswith(".deb") for _, path, _, _ in company.mirror.seen)
    company.mirror.seen.clear()
    lab = LabClient.launch(lab_spec(), {"debian12": image}, mirrors=company.mirrors, egress=egress, owner=os.getpid())
    try:
        assert "Hello, world!" in sh(lab, "apt-get install -qy hello && hello")
        assert any("/hello_" in path for _, path, _, _ in company.mirror.seen)
        assert f"CONNECT {company.mirror.endpoint}" in company.outer.log.read_text()
        files = [path for folder in (tmp_path / "cache", state_home) for path in folder.rglob("*") if path.is_file()]
        assert any(image.mirrors[0].encode() in part for part in written_parts(image.folder / "root.raw"))
        for where, parts in [("command lines", [*shown, command_lines()]), *((f, written_parts(f)) for f in files)]:
            assert not any(secret.encode() in part for part in parts for secret in company.secrets), where
    finally:
        lab.destroy()


def test_a_build_without_the_ca_says_so(company):
    with pytest.raises(AftermathError, match=r"certificate is not trusted.*aftermath_egress\.ca") as caught:
        ensure_image("debian12", company.mirrors, load_egress({**company.egress, "ca": None}))
    assert not any(secret in str(caught.value) for secret in company.secrets)
