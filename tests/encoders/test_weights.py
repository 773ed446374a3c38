import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from helpers import run

DOWNLOAD = """
from tagsmith.encoders.weights import OnHub
print(OnHub("some/model").file("config.json").read_text())
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        for header in (("X-Repo-Commit", "c" * 40), ("ETag", "e"), ("Content-Length", "2")):
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"{}")


def test_a_timeout_that_stands_for_forever_does_not_stop_a_download(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        variables = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": tmp_path}
        variables |= dict.fromkeys(("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"), 10**9)
        assert run(tmp_path, sys.executable, "-c", DOWNLOAD, **variables).stdout == "{}\n"
        hub.shutdown()
