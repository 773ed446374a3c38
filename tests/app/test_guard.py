import re

import psutil
import pytest
import requests

from benchmarks.processes import wait_until

pytestmark = pytest.mark.slow


def test_only_this_page_in_the_invited_browser_is_answered(make_project, serve, tmp_path):
    server = serve(make_project())
    origin, browser = server.origin, requests.Session()
    browser.trust_env = False
    listeners = psutil.Process(server.process.pid).net_connections()
    assert {c.laddr.ip for c in listeners if c.status == "LISTEN"} == {"127.0.0.1"}
    for path in ("/", "/status", "/static/grid.js", "/absent", "/?token=", "/?token=é"):
        assert browser.get(origin + path).status_code == 403
    assert browser.get(server.address, headers={"Host": "example.invalid"}).status_code == 403
    assert not browser.cookies

    assert browser.get(server.address).url == f"{origin}/"
    rebound = {"Host": "example.invalid", "Cookie": "=".join(browser.cookies.items()[0])}
    assert browser.get(origin, headers=rebound).status_code == 403
    params = (server.folder / "params.yaml").read_text()
    for other in ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
        assert browser.post(f"{origin}/words/add", {"word": "x"}, headers=other).status_code == 403
    assert (server.folder / "params.yaml").read_text() == params

    found = []
    wait_until(
        lambda: found.extend(re.findall('src="(/photo/.*?)"', browser.get(origin).text)) or found,
        server.process,
    )
    assert browser.get(origin + found[0]).headers["Content-Type"] == "image/jpeg"
    for name in ("scene-000.jpg", "..%2Ftags.csv", "%2Fetc%2Fhostname"):
        assert browser.get(f"{origin}/photo/{name}/large").status_code == 404
    stranger = {"word": "x", "shown": "../tags.csv"}
    assert browser.post(f"{origin}/teach", stranger, headers={"Origin": origin}).status_code == 400
    assert server.answers() == []
