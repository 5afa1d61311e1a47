"""Run a server on loopback for as long as a test or a benchmark needs it."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

LAUNCHER = (sys.executable, "-m", "latent_lab.launcher", "--no-browser", "--port")


@dataclass
class Server:
    port: int
    pid: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command=LAUNCHER, *, port=None, **options):
    """Run `command` with the port as its last argument. `options` go to `subprocess.Popen`."""
    port = port or free_port()
    process = subprocess.Popen([*command, str(port)], **{"stdout": subprocess.DEVNULL, **options})
    try:
        wait_until_listening(port, process)
        yield Server(port, process.pid)
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        process.kill()
        process.wait()


def wait_until_listening(port, process, seconds=90):
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.05)
    raise RuntimeError(f"{process.args} did not start")
