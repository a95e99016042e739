"""llama.cpp's server with a small instruct model."""

import http.client
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .peers import from_conda_forge, from_pypi, installed, run

VERSION = "9222"
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
CONTEXT = 1536
_HERE = Path(__file__).parent


def _convert(folder):
    from_pypi(folder, sys.executable, "gguf==0.19.0", "huggingface_hub==2.8.0")
    run(folder / "bin/python", _HERE / "to_gguf.py", MODEL, folder / "model.gguf")


@contextmanager
def llama_server(folder, key):
    """Yield its base URL."""
    llama = installed(f"llama.cpp-{VERSION}", lambda to: from_conda_forge(to, f"llama.cpp={VERSION}=cpu*"))
    model = installed(Path(MODEL).name, _convert) / "model.gguf"
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        port = placeholder.getsockname()[1]
    options = {
        "model": model,
        "host": "127.0.0.1",
        "port": port,
        "api-key": key,
        "threads": 1,
        "parallel": 1,
        "ctx-size": CONTEXT,
        "n-predict": 80,
        "temp": 0,
        "chat-template-file": _HERE / "tool_chat.jinja",
    }
    command = [llama / "bin/llama-server", *(word for name, it in options.items() for word in (f"--{name}", str(it)))]
    log = folder / "llama-server.log"
    environment = {"HOME": str(folder), "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    with log.open("wb") as output, subprocess.Popen(command, env=environment, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 300
            while not _is_healthy(port):
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_healthy(port):
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False
