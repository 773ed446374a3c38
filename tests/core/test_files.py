import signal
import subprocess
import sys

import pytest

from tagsmith.core.files import atomic, write_text

WRITER = """
import sys, time, pathlib
from tagsmith.core.files import atomic
with atomic(pathlib.Path(sys.argv[1])) as temporary:
    temporary.write_text("half")
    print(flush=True)
    time.sleep(60)
"""


def start_writing(path):
    writer = subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE)
    writer.stdout.readline()
    return writer


def test_what_a_killed_run_left_is_cleared_and_what_a_live_one_writes_is_not(tmp_path):
    killed, alive = (start_writing(tmp_path / name) for name in "ab")
    try:
        killed.send_signal(signal.SIGKILL)
        killed.wait()
        assert len(list(tmp_path.iterdir())) == 2
        write_text(tmp_path / "c", "whole")
        assert [f"-{alive.pid}-" in path.name for path in tmp_path.glob(".*")] == [True]
    finally:
        alive.kill()


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    def fill(name, fail=False):
        with atomic(tmp_path / "folder") as temporary:
            write_text(temporary / name, "")
            if fail:
                raise OSError

    fill("first"), fill("second")
    with pytest.raises(OSError):  # noqa: PT011
        fill("third", fail=True)
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["folder", "second"]
