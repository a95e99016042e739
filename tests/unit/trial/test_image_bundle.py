"""What a failed `aftermath image check` leaves behind."""

import base64

from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.completed import Completed
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.egress import Request
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.images import load_definition
from ansible_collections.aftermath.lab.plugins.plugin_utils._lab.qemu.imported.login import KEY, make_keys
from ansible_collections.aftermath.lab.plugins.plugin_utils._model.errors import HarnessError
from ansible_collections.aftermath.lab.plugins.plugin_utils._supervisor.wire import Message
from ansible_collections.aftermath.lab.plugins.plugin_utils._trial.image_bundle import Bundle
from support.cli import aftermath

DEFINITION = f"""
base: vyos
url: https://reader:tiger-lily@images.example/disk.img?token=marmalade
checksum: sha256:{"0" * 64}
env: ACTIVATION_KEY
console:
  - {{expect: 'Password: ', send: 'o''pen sesame'}}
  - {{expect: '# $', send: uname, meanwhile: {{'Licence key:': plumcake}}}}
script: |
  echo 'root:Gr33n-t3a-leaf' | chpasswd
  echo registered
"""


def test_it_has_what_was_run_and_said_and_no_secret_or_key(tmp_path, monkeypatch):
    monkeypatch.setenv("ACTIVATION_KEY", "it's-a-k3y")
    (tmp_path / "mine.yml").write_text(DEFINITION)
    public, private = make_keys(tmp_path)[0].split()[1], (tmp_path / KEY).read_text()
    bundle = Bundle(load_definition("mine.yml", tmp_path))
    said = f"got Gr33n-t3a-leaf and {base64.b64encode(b'plumcake').decode()}\n{private}".encode()
    bundle.transcript.ran("register", "export 'K=it'\"'\"'s-a-k3y'; enrol", Completed(7, said, b"no such pool"))
    bundle.transcript.requests.append(Request("node1", "GET", "http://x.example/a?sig=quince", 403, "refused", "shut"))
    bundle.console = f"vyos@vyos:~$ echo ssh-ed25519 {public}\nPassword: o'pen s\nesame\nLogin incorrect"
    error = HarnessError("It stalled.")
    error.add_note("its last boot, with plumcake")
    try:
        Message.of_error(error).raise_if_error()
    except HarnessError as carried:
        bundle.add_error(carried)

    text = bundle.write(tmp_path, [("boot", "FAILED", "It stalled.")]).read_text()
    secrets = ["tiger-lily", "marmalade", "esame", "plumcake", "cGx1bWNha2", "Gr33n", "a-k3y", "quince", public[20:]]
    assert [it for it in [*secrets, private.splitlines()[2]] if it in text] == []
    wanted = ["boot: FAILED", "ansible-core", "images.example/disk.img", "echo registered", "Definition vyos.yml"]
    wanted += ["enrol", "Status 7", "no such pool", "403 refused GET http://x.example/a", "its last boot"]
    assert [it for it in [*wanted, "vyos@vyos:~$", "Login incorrect"] if it not in text] == []


def test_an_import_that_fails_leaves_one_and_says_where(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "disk.img").write_text("<html>Please log in</html>")
    (tmp_path / "mine.yml").write_text("file: disk.img\n")
    (tmp_path / "all.yml").write_text("aftermath_qemu: {accelerator: tcg}\n")
    done = aftermath("image", "check", tmp_path / "mine.yml", tmp_path / "all.yml")
    (bundle,) = (tmp_path / "cache/aftermath/image-checks").iterdir()
    assert (done.returncode, done.stderr.split()[-1]) == (2, str(bundle))
    wanted = ["boot: FAILED", "neither a qcow2", "file: disk.img", "QEMU emulator version", "command: not run"]
    assert [it for it in wanted if it not in bundle.read_text()] == []
