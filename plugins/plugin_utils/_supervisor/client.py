"""The synchronous client of a lab's supervisor. Every Ansible task imports it, so it needs only the standard library.

A client holds no connection between calls, so it can be shared by threads and forks. Calls raise
`NodeUnreachableError` when a node is at fault, `HarnessError` when we are, and `InputError` when the request is.
"""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, Self

from .._lab.completed import Completed
from .._lab.location import LAB_MARK, lab_path, new_lab_id
from .._model.errors import HarnessError
from .owner import Owner
from .wire import SOCKET_NAME, Message, forward, receive

if TYPE_CHECKING:
    from .._lab.egress import EgressSettings, Mirrors
    from .._lab.images import BuiltImage
    from .._lab.spec import LabSpec
    from .._lab.ssh import SshTarget

DEFAULT_LEASE = 4 * 3600.0
_DESTROY_SECONDS = 25

Progress = Callable[[str], None]
Ask = Callable[[str, float], str | None]
"""Shows a prompt, and returns what a person types within so many seconds."""
_Hear = Callable[[Message], None]


class LabGoneError(HarnessError):
    """The lab's supervisor is no longer there."""


@dataclass(frozen=True)
class Rebooted:
    returned: bool
    seconds: float
    console: str = ""
    """The redacted end of the console log of a node that did not return."""
    started: bool = True
    stuck: Sequence[str] = ()
    doubt: str | None = None


@dataclass(frozen=True)
class NodeImage:
    name: str
    digest: str
    folder: Path | None
    direct_boot: bool


@dataclass(frozen=True)
class LabInfo:
    provider: str
    accelerator: str | None
    images: dict[str, NodeImage]
    """By node, for those that have one."""
    prepared: str | None
    """The entry in the cache of prepared labs that it started from, or has made."""
    expires: float | None
    pid: int
    """The supervisor's."""


class LabClient:
    def __init__(self, lab_id: str) -> None:
        """Attach to a lab. Nothing is checked until the first call."""
        self.id = lab_id
        self._folder = lab_path(lab_id)

    @classmethod
    def launch(
        cls,
        spec: LabSpec,
        images: Mapping[str, BuiltImage],
        *,
        mirrors: Mirrors | None = None,
        egress: EgressSettings | None = None,
        logins: Mapping[str, SshTarget] | None = None,
        owner: int | None = None,
        lease: float = DEFAULT_LEASE,
        label: str = "",
        progress: Progress | None = None,
        environment: Mapping[str, str] | None = None,
        prepared: Path | None = None,
    ) -> Self:
        """Create a lab, and return when its nodes take commands. `images` is keyed by `NodeSpec.image`.

        The lab ends with the process whose pid is `owner`; without one, after `lease` seconds.
        """
        lab = cls(new_lab_id())
        request = {
            "spec": spec.model_dump(mode="json"),
            "images": {name: image.model_dump(mode="json") for name, image in images.items()},
            "mirrors": mirrors.reveal() if mirrors else None,
            "egress": egress.reveal() if egress else {},
            "logins": {node: login.model_dump() for node, login in (logins or {}).items()},
            "owner": Owner.of(owner) if owner else None,
            "lease": lease,
            "label": label,
            "prepared": prepared and str(prepared),
        }
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                lab._start_supervisor(theirs, environment or {})
            try:
                lab._exchange(ours, Message(request), progress and (lambda it: progress(it.fields["progress"])))
            except LabGoneError:
                lab.destroy()
                raise
        return lab

    def info(self) -> LabInfo:
        fields = self._call("info").fields
        images = {
            node: NodeImage(name, digest, folder and Path(folder), direct)
            for node, (name, digest, folder, direct) in fields["images"]
        }
        return LabInfo(**{**fields, "images": images})

    def run(self, node: str, command: str, stdin: bytes = b"", timeout: float | None = None) -> Completed:
        """Run a shell command as root, as the harness: nothing is traced. It is killed if the caller goes away."""
        reply = self._call("run", stdin, node=node, command=command, timeout=timeout)
        return Completed(stdout=reply.blobs[0], stderr=reply.blobs[1], **reply.fields)

    def attach(self, node: str, command: str, source: int, sink: IO[bytes]) -> int:
        """Like `run`, but input flows from the descriptor `source` and output to `sink` while the command runs."""

        def hear(message: Message) -> None:
            sink.write(message.blobs[0])
            sink.flush()

        return int(self._call("attach", hear=hear, source=source, node=node, command=command).fields["status"])

    def reboot(self, nodes: Iterable[str]) -> dict[str, Rebooted]:
        """Reboot the nodes together, and wait until each has started. One that does not return is no error."""
        reply = self._call("reboot", nodes=list(nodes))
        return {node: Rebooted(**fields) for node, fields in reply.fields["nodes"].items()}

    def set_link(self, node: str, network: str, *, up: bool) -> None:
        self._call("set_link", node=node, network=network, up=up)

    def set_power(self, node: str, *, on: bool) -> None:
        """Switching on returns when the node has started."""
        self._call("set_power", node=node, on=on)

    def wait_until_started(self, node: str) -> str:
        """Wait for a node that may be rebooting, and return its system's state, such as `running`."""
        return str(self._call("wait_until_started", node=node).fields["state"])

    def console_log(self, node: str) -> str:
        """The redacted end of the node's console log."""
        return str(self._call("console_log", node=node).fields["text"])

    def save_prepared(self, key: str, record: bytes) -> str | None:
        """Keep the lab as it is now, for later trials. `record` is a `Prepared` as JSON. Returns why not, if not."""
        why_not: str | None = self._call("save_prepared", record, key=key).fields["why_not"]
        return why_not

    def hand_over(
        self, assignment: Mapping[str, Any], show: Progress | None = None, ask: Ask | None = None
    ) -> dict[str, Any]:
        """Let an agent work until it ends or a limit ends it. Turns an `Assignment` into an `Ending`, as JSON."""

        def hear(message: Message) -> None:
            fields = message.fields
            if "question" in fields:
                text = ask(fields["progress"], fields["seconds"]) if ask else None
                self._call("answer", question=fields["question"], text=text)
            elif show:
                show(fields["progress"])

        return self._call("hand_over", hear=hear, assignment=assignment).fields

    def watch_authors(self, nodes: Iterable[str], run_dir: Path) -> None:
        """From now on, note who changes each file. A node that cannot be watched is no error; its record says why."""
        self._call("watch_authors", nodes=list(nodes), run_dir=str(run_dir))

    def watch_use(self) -> None:
        """Store the authors, and from now on note what opens each changed file."""
        self._call("watch_use")

    def end_watching(self, *, saw_jobs: bool) -> None:
        self._call("end_watching", saw_jobs=saw_jobs)

    @contextmanager
    def watched_as(self, label: Literal["check", "job"], job: str | None = None) -> Iterator[None]:
        """Meanwhile, what `run` starts is use. Otherwise it is a probe's. `job` is the job's key."""
        self._call("label", label=label, job=job)
        try:
            yield
        finally:
            self._call("label", label="probe", job=None)

    def outages(self) -> list[str]:
        """The mirrors and other given servers that have failed since the handover began, or since the last call."""
        return list(self._call("outages").fields["outages"])

    def take_requests(self) -> list[dict[str, Any]]:
        """The latest that the proxy has had since the last call, each as the fields of a `Request`."""
        return list(self._call("take_requests").fields["requests"])

    def secrets(self) -> list[str]:
        """Those that the handover came across, so that later stages can mask them before they write."""
        return list(self._call("secrets").fields["secrets"])

    def scrub(self, run_dir: Path) -> None:
        """Mask the secrets that the handover came across in the run's snapshots and record."""
        self._call("scrub", run_dir=str(run_dir))

    def keep(self, lease: float = DEFAULT_LEASE) -> float:
        """Let the lab outlive its owner, for `lease` seconds from now. Returns the time at which it ends."""
        return float(self._call("keep", lease=lease).fields["expires"])

    def destroy(self) -> None:
        """Return when nothing of the lab is left. Works without its supervisor, and on a lab that is already gone."""
        with suppress(HarnessError, TimeoutError):  # the supervisor answers by exiting
            self._call("destroy", patience=_DESTROY_SECONDS)
        if self._folder.exists():
            from .._lab.cleanup import destroy_lab

            destroy_lab(self.id)

    def _start_supervisor(self, connection: socket.socket, environment: Mapping[str, str]) -> None:
        """Give it no descriptor but `connection`: Ansible waits for whoever holds its pipes."""
        try:
            subprocess.run(
                [sys.executable, "-P", str(Path(__file__).with_name("detach.py")), str(__package__), self.id],
                stdin=connection.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, **environment, LAB_MARK: self.id},
                start_new_session=True,
                check=True,
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise HarnessError(f"Cannot start the lab's supervisor: {error}") from error

    def _call(
        self,
        operation: str,
        *blobs: bytes,
        patience: float | None = None,
        hear: _Hear | None = None,
        source: int | None = None,
        **arguments: object,
    ) -> Message:
        with socket.socket(socket.AF_UNIX) as connection:
            try:
                folder = os.open(self._folder, os.O_PATH | os.O_DIRECTORY)
                try:
                    connection.connect(f"/proc/self/fd/{folder}/{SOCKET_NAME}")  # short, however long the folder's path
                finally:
                    os.close(folder)
            except (FileNotFoundError, ConnectionError) as error:
                raise LabGoneError(f"Lab {self.id} is not running; `aftermath labs` lists those that are.") from error
            except OSError as error:
                raise HarnessError(f"Cannot reach lab {self.id}: {error.strerror}.") from error
            connection.settimeout(patience)
            request = Message({"operation": operation, "arguments": arguments}, blobs)
            return self._exchange(connection, request, hear, source)

    def _exchange(
        self, connection: socket.socket, request: Message, hear: _Hear | None = None, source: int | None = None
    ) -> Message:
        try:
            with suppress(BrokenPipeError):  # the reply may still say why it stopped reading
                for part in request.encode():
                    connection.sendall(part, socket.MSG_NOSIGNAL)
            if source is not None:
                threading.Thread(target=forward, args=(source, connection), daemon=True).start()
            with connection.makefile("rb") as stream:
                while "progress" in (reply := receive(stream)).fields:
                    if hear:
                        hear(reply)
        except (EOFError, ConnectionError) as error:
            raise LabGoneError(f"The supervisor of lab {self.id} ended before it answered.") from error
        reply.raise_if_error()
        return reply
