import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from tagsmith import TagsmithError
from tagsmith.datasets.fetching import fetch

CONTENT = np.random.default_rng(0).bytes(3 * 1024**2)


def zipped(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, CONTENT)
    return buffer.getvalue()


ARCHIVE = zipped("set/a.bin")
CHECKSUM = f"md5:{hashlib.md5(ARCHIVE).hexdigest()}"


class Flaky(BaseHTTPRequestHandler):
    """Hangs up halfway through its first answer."""

    def do_GET(self):
        if "missing" in self.path:
            return self.send_error(404)
        wanted = self.headers["Range"]
        self.server.ranges.append(wanted)
        start = int(wanted[6:-1]) if wanted and "no-ranges" not in self.path else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(ARCHIVE) - start))
        self.end_headers()
        return self.wfile.write(ARCHIVE[start:] if wanted else ARCHIVE[: len(ARCHIVE) // 2])


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Flaky) as server:
        server.ranges, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("name", ["ranges.zip", "no-ranges.zip"])
def test_a_broken_download_is_completed_and_then_cached(server, tmp_path, name):
    for target in ("first", "second"):
        fetch(f"{server.url}/{name}", CHECKSUM, tmp_path / target, "")
        assert (tmp_path / target / "set/a.bin").read_bytes() == CONTENT
    assert server.ranges[0] is None
    assert [int(wanted[6:-1]) >= 1024**2 for wanted in server.ranges[1:]] == [True]


@pytest.mark.parametrize(("name", "cause"), [("missing.zip", "HTTP 404"), ("a.zip", "checksum")])
def test_a_failure_says_how_to_supply_the_data(server, tmp_path, name, cause):
    with pytest.raises(TagsmithError, match=f"{cause}.*do it by hand"):
        fetch(f"{server.url}/{name}", "md5:" + "0" * 32, tmp_path, "do it by hand")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["../escaped", "a/../../escaped", "..\\escaped"])
def test_nothing_is_unzipped_outside_the_folder(tmp_path, name):
    (tmp_path / "a.zip").write_bytes(zipped(name))
    fetch(str(tmp_path / "a.zip"), None, tmp_path / "raw", "")
    assert [path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("escaped")] == ["raw"]


def test_a_tar_that_leads_out_of_its_folder_is_refused(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("a/../../escaped"), io.BytesIO())
    with pytest.raises(TagsmithError, match="leads out"):
        fetch(str(tmp_path / "a.tar"), None, tmp_path / "raw", "")
    assert not (tmp_path / "escaped").exists()


def test_a_link_in_an_archive_leads_nowhere(tmp_path):
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo("link/file"), io.BytesIO())
    fetch(str(tmp_path / "a.tar.gz"), None, tmp_path / "raw", "")
    assert (tmp_path / "raw/link/file").exists()
    assert not (tmp_path / "file").exists()
