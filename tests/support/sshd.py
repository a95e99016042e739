"""SSH servers on loopback that a test starts and stops: a host, and a bastion that leads only to that host."""

import asyncio
import re
import threading
from contextlib import contextmanager, suppress

import asyncssh


class Server:
    """It takes any login. `stop` cuts its connections, and `start` brings it back on the same port."""

    def __init__(self, loop, leads_to=None):
        self.port, self.boot_id, self._loop, self._leads_to = 0, "first", loop, leads_to
        self.on_reboot = self.on_hang = self.stop
        """What happens when it is told to reboot, and during the command `hang`."""
        self.key = asyncssh.generate_private_key("ssh-ed25519")
        self._connections, self._listener = set(), None
        self.start()

    def start(self):
        self._call(self._start())

    def stop(self):
        self._call(self._stop())

    def hang_up(self):
        self._call(self._hang_up())

    def reboot(self, *, new_key=False):
        self.stop()
        self.boot_id = "second"
        self.key = asyncssh.generate_private_key("ssh-ed25519") if new_key else self.key
        self.start()

    def _call(self, work):
        asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    async def _start(self):
        server = self

        class Door(asyncssh.SSHServer):
            def connection_made(self, connection):
                server._connections.add(connection)

            def begin_auth(self, username):
                return False

            def connection_requested(self, host, port, *_):
                return bool(server._leads_to) and (host, port) == ("127.0.0.1", server._leads_to.port)

        self._listener = await asyncssh.listen(
            "127.0.0.1",
            self.port,
            server_factory=Door,
            server_host_keys=[self.key],
            process_factory=self._run,
            encoding=None,
        )
        self.port = self._listener.get_port()

    async def _stop(self):
        self._listener.close()
        await self._hang_up()

    async def _hang_up(self):
        while self._connections:
            self._connections.pop().abort()

    async def _run(self, session):
        """Answers the harness's questions about a start, and knows the commands `true` and `hang`. It runs nothing."""
        with suppress(asyncssh.Error, OSError):
            await self._answer(session)

    async def _answer(self, session):
        script = (await session.stdin.readline()).decode()
        mark = re.search(r'%010d" (\w+) ', script)  # `SshProcess` has its output framed; Ansible does not
        if mark:
            for stream in (session.stdout, session.stderr):
                stream.write(b"\1%s%010d" % (mark[1].encode(), 1))
        if "id -u" in script:
            session.stdout.write(f"0\n{self.boot_id}\n".encode())
        elif "boot=" in script:
            session.stdout.write(f"boot={self.boot_id}\nrunning\n".encode())
        elif "is-system-running" in script:
            session.stdout.write(b"running\n")
        elif "sleep 2; " in script or "hang" in script:
            await asyncio.sleep(0.1)
            return await asyncio.to_thread(self.on_hang if "hang" in script else self.on_reboot)
        if mark:
            for stream in (session.stdout, session.stderr):
                stream.write(b"\1%s%010d" % (mark[1].encode(), 0))
        return session.exit(int(".dockerenv" in script))


@contextmanager
def site(folder):
    """Yield the host, the bastion, and ssh's options for each way to the host."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    host = Server(loop)
    bastion = Server(loop, host)
    config = folder / "ssh_config"
    config.write_text(f"""
        Host bastion
          HostName 127.0.0.1
          Port {bastion.port}
        Host *
          IdentityAgent none
          IdentityFile none
          StrictHostKeyChecking accept-new
          UserKnownHostsFile {folder}/known_hosts
    """)
    hop = f"ssh -F {config} -W %h:%p -q bastion"
    ways = {
        "direct": [],
        "jump": ["-J", "bastion"],
        "command": ["-o", f"ProxyCommand={hop}"],
        "opaque": ["-o", f"ProxyCommand=env {hop}"],
    }
    try:
        yield host, bastion, {name: ["-F", str(config), "-p", str(host.port), *it] for name, it in ways.items()}
    finally:
        host.stop()
        bastion.stop()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
