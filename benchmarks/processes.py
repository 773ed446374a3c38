"""Servers on loopback, for the benchmarks and the tests."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

LOCAL_RAY = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name, keeps Linux to loopback too
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(),
}
"""The environment of `local_cluster`, and of whatever joins it."""


def environment(**extra: object) -> dict[str, str]:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    identity = {
        f"GIT_{role}_{field}": "tests@example.invalid"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    return os.environ | {"PATH": path} | identity | {k: str(v) for k, v in extra.items()}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def background(
    folder: Path, *command: object, stdout: int | None = None, **extra: object
) -> Iterator[psutil.Popen]:
    """A process that is killed, with its descendants, when the block ends."""
    words = [str(word) for word in command]
    process = psutil.Popen(
        words, cwd=folder, env=environment(**extra), stdout=stdout, start_new_session=True
    )
    try:
        yield process
    finally:
        descendants = process.children(recursive=True) if process.poll() is None else []
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        for descendant in descendants:  # those that left its group
            with suppress(psutil.NoSuchProcess):
                descendant.kill()
        process.wait()


def wait_until(
    condition: Callable[[], object], process: psutil.Popen, seconds: int = 120, pause: float = 0.02
) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert process.poll() is None, "the process ended first"
        assert time.monotonic() < deadline, "timed out"
        time.sleep(pause)


@contextmanager
def reviewing(project: Path) -> Iterator[tuple[str, psutil.Popen]]:
    """`tagsmith review`, and the address that it prints."""
    command = (sys.executable, "-m", "tagsmith", "review", project, "--no-browser", "--port", 0)
    with background(Path(), *command, stdout=subprocess.PIPE) as server, server.stdout as printed:
        yield printed.readline().decode().split()[1], server


@contextmanager
def local_cluster(cores: int) -> Iterator[tuple[str, psutil.Popen]]:
    """A Ray cluster's address, and the process that all its workers descend from."""
    with tempfile.TemporaryDirectory() as home:
        # Without this file, Ray's head asks the clouds' metadata addresses where it is running,
        # even with its usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        options = [f"--port={(port := free_port())}", f"--num-cpus={cores}", f"--temp-dir={home}"]
        options += ["--disable-usage-stats", "--include-dashboard=false"]
        options += [
            "--object-store-memory=1000000000",
            "--min-worker-port=0",
            "--max-worker-port=0",
        ]
        start = ("ray", "start", "--head", "--block", *options)
        with background(Path(home), *start, stdout=None, HOME=home, **LOCAL_RAY) as head:
            wait_until(Path(home, "ray_current_cluster").exists, head)
            yield f"127.0.0.1:{port}", head
