import pillow_jxl  # noqa: F401  (so that Pillow writes it)
import pytest
from helpers import picture
from PIL import Image
from playwright.sync_api import expect

from benchmarks.dng import write_dng
from benchmarks.processes import wait_until
from tagsmith.photos.identity import Photo


@pytest.mark.slow
def test_the_page_shows_what_browsers_cannot(make_project, serve, visit, tmp_path):
    scene = Image.open(picture(file := tmp_path / "scene.png", size=(96, 64)))
    files = [
        write_dng(tmp_path / "photos/developed.dng", scene, orientation=6),
        write_dng(tmp_path / "photos/previewed.dng", scene, scene, orientation=8),
        picture(tmp_path / "photos/a.jxl", 1, (64, 96)),
        picture(tmp_path / "photos/a.jp2", 2, (64, 96)),
    ]
    server = serve(make_project())
    page = visit(server)
    wait_until(
        lambda: not page.request.get(f"{server.origin}/status").json()["reading"], server.process
    )
    for file in files:
        page.goto(f"{server.origin}/photo/{Photo(file).identity}")
        shown = page.locator("figure img")
        expect(shown).to_have_js_property("naturalHeight", 96, timeout=120_000)
        expect(shown).to_have_js_property("naturalWidth", 64)
