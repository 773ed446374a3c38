"""The page in Chromium, on the drawn scenes."""

import json
import re

import psutil
import pytest
from helpers import exiftool
from playwright.sync_api import expect
from requests import HTTPError

from benchmarks.review import Visitor
from tagsmith import Tagger
from tagsmith.datasets.demo import scene
from tagsmith.project.wording import rewording

pytestmark = pytest.mark.slow
expect.set_options(timeout=120_000)
WORDS = {f"scene-{number:03}.jpg": scene(number)[1] for number in range(60)}
HOSTILE = """<img src=x onerror=alert(1)> "a" 'b' & ${c} #d: 007"""


def add(page, word):
    page.get_by_role("link", name="Words").click()
    page.get_by_label("New word").fill(word)
    page.get_by_role("button", name="Add and teach").click()
    expect(page.locator("#confirm")).to_be_enabled()


def mark(page, truth):
    """Flip the wrong guesses, and confirm."""
    expect(page.locator("#confirm")).to_contain_text("Confirm all")
    for tile in page.locator(".tile").all():
        if tile.locator("[name=yes]").is_checked() != (truth in WORDS[name_of(tile)]):
            tile.locator("img").click()
    press(page, "Confirm all")


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def name_of(tile):
    return tile.locator("img").get_attribute("alt")


def asked(page):
    return list(map(name_of, page.locator(".tile").all()))


def finish(page, step, outcome):
    press(page, step)
    expect(page.locator(".banner.good, .log")).to_be_visible()
    assert outcome in page.inner_text(".banner.good, .log")


def written(photos):
    if not list(photos.glob("*.xmp")):
        return {}
    rows = json.loads(exiftool("-json", "-Subject", "-FileName", "-ext", "xmp", photos))
    return {row["FileName"].removesuffix(".xmp"): row["Subject"] for row in rows}


def test_from_an_empty_project_to_sidecars_and_back(make_project, serve, visit, tmp_path):
    from mlflow import MlflowClient

    server, photos = serve(make_project(None)), tmp_path / "photos"
    page, best = visit(server), server.folder / "models/images/best"
    expect(page.locator("h1")).to_contain_text("What should your photos be tagged with?")
    add(page, HOSTILE)
    expect(page.locator("h1 q")).to_have_text(HOSTILE)
    mark(page, "night")
    mark(page, "night")
    expect(page.locator(".figures")).to_contain_text("of the time")
    tiles = page.locator(".tile").all()
    guessed = {name_of(tile): tile.locator("[name=yes]").is_checked() for tile in tiles}

    page.get_by_role("link", name="Finish", exact=True).click()
    press(page, "Save the model")
    page.close()
    (page := visit(server)).get_by_role("link", name="Finish").click()
    expect(page.locator(".banner.good, .log")).to_contain_text("Version 1")
    finish(page, "Preview the tags", "Nothing has been written")
    assert written(photos) == {}
    finish(page, "Write these tags", "Changed")
    tagged = {result.path[-13:] for result in Tagger.load(best).tag(photos) if result.tags}
    assert guessed == {name: name in tagged for name in guessed}
    assert written(photos) == dict.fromkeys(tagged, HOSTILE)
    assert len(tagged ^ {name for name, words in WORDS.items() if "night" in words}) <= 2
    finish(page, "Take the written tags back", "Changed")
    assert written(photos) == {}
    original = (photo := photos / min(tagged)).read_bytes()
    page.get_by_label("Write into the photos").check()
    finish(page, "Write these tags", "Changed")
    assert (written(photos), exiftool("-s3", "-Subject", photo)) == ({}, f"{HOSTILE}\n")
    finish(page, "Take the written tags back", "Changed")
    assert photo.read_bytes() == original

    first = (best / "bundle.json").read_bytes()
    add(page, "desert")
    mark(page, "desert")
    page.get_by_role("link", name="Finish", exact=True).click()
    finish(page, "Save the model", "Version 2 of tagsmith-images is the champion")
    finish(page, "Go back to the earlier model", "is back")
    assert (best / "bundle.json").read_bytes() == first
    registry = MlflowClient(f"sqlite:///{server.folder}/mlflow.db")
    assert int(registry.get_model_version_by_alias("tagsmith-images", "champion").version) == 1


def test_keys_undo_two_tabs_and_a_kill(make_project, serve, visit):
    server = serve(project := make_project(None, words="night"))
    page, other = visit(server), visit(server)
    for tab in (page, other):
        tab.get_by_role("link", name="Teach night").click()
        expect(tab.locator("#confirm")).to_have_text("Confirm all 24")
    names = asked(page)
    for key in ("ArrowRight", "Space", "ArrowRight", "x", "z"):
        page.keyboard.press(key)
    expect(page.locator("dialog img")).to_have_attribute("alt", names[1])
    page.reload()
    expect(page.locator("#confirm")).to_have_text("Confirm all 24")
    assert asked(page) == names
    page.keyboard.press("Enter")
    expect(page.locator(".saved")).to_contain_text("Saved 23 answers")
    expected = {name: name == names[0] for name in names if name != names[1]}
    assert {answer["path"]: answer["applies"] for answer in server.answers()} == expected
    assert not set(names) & set(asked(page))

    page.wait_for_load_state()
    with page.expect_navigation():
        page.keyboard.press("u")
    assert (project.manifest().targets() == -1).all()
    mark(other, "night")
    children = psutil.Process(server.process.pid).children()
    server.process.kill()
    expect(other.get_by_role("alert")).to_contain_text("tagsmith has stopped")
    assert all(c.status() == psutil.STATUS_ZOMBIE for c in psutil.wait_procs(children, 5)[1])
    yes = sum("night" in WORDS[name] for name in names)
    expect(visit(serve(project)).locator(".figures")).to_contain_text(f"{yes} yes, {24 - yes} no")


def test_only_what_was_seen_counts_and_a_missing_drive_is_said(
    make_project, serve, visit, tmp_path
):
    project = make_project(None, words="night")
    (tmp_path / "photos/broken.jpg").write_text("no picture")
    server = serve(project)
    page = visit(server, viewport={"width": 390, "height": 700}, has_touch=True)
    expect(page.locator("summary").last).to_contain_text("1 of your files can't be read")
    page.get_by_role("link", name="Teach night").tap()
    page.wait_for_load_state()
    expect(page.locator("#confirm")).to_contain_text("seen of 24")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    names = asked(page)
    page.locator(".tile img").first.tap()
    assert page.locator(".tile").first.evaluate("tile => tile.scrollTop") == 0
    button = page.locator("#confirm").bounding_box()
    with page.expect_navigation():  # a locator's own tap may scroll, and so show more photos
        page.touchscreen.tap(button["x"] + 20, button["y"] + 20)
    saved = [(answer["path"], answer["applies"]) for answer in server.answers()]
    assert 2 <= len(saved) <= 8
    assert saved == [(name, name == names[0]) for name in names[: len(saved)]]

    (tmp_path / "photos").rename(tmp_path / "away")
    page = visit(server)
    expect(page.get_by_role("alert")).to_contain_text("is its drive plugged in?")
    page.get_by_role("link", name="Teach night").click()
    expect(page.locator(".unreadable")).to_have_count(24)
    expect(page.locator("#confirm")).to_be_disabled()
    (tmp_path / "away").rename(tmp_path / "photos")
    expect(page.locator("#problem")).to_be_hidden()


def test_checking_finding_mending_and_rewording(make_project, serve, visit):
    labels = {
        n: [w for w in words if w in ("night", "water", "grass", "desert")]
        for n, words in WORDS.items()
    }
    project = make_project(labels, unlisted="no")
    wrong = next(name for name in project.manifest().only("train").ids if "night" in labels[name])
    file = project.folder / "labels.jsonl"
    rows = [
        {"image": n, "tags": [w for w in ws if (n, w) != (wrong, "night")]}
        for n, ws in labels.items()
    ]
    file.write_text(before := "".join(json.dumps(row) + "\n" for row in rows))
    page = visit(server := serve(project))
    expect(page.locator(".words > li")).to_have_count(4)

    def words_of(name):
        return project.manifest().images.set_index("id")["labels"][name]

    page.get_by_role("link", name="Check").click()
    doubt = page.locator(".tile").filter(has=page.get_by_alt_text(wrong), has_text="add night")
    expect(doubt).to_have_count(1)
    expect(page.locator("#confirm")).to_contain_text("Confirm all")
    press(page, "Confirm all")
    assert "night" in words_of(wrong)
    expect(doubt).to_have_count(0)
    press(page, "Undo")
    assert "night" not in words_of(wrong)

    page.goto(f"{server.origin}/find?q=DESERT")
    assert all("desert" in WORDS[name] for name in asked(page)[:10])
    name = asked(page)[0]
    page.locator(".tile > a").first.click()
    with page.expect_navigation():
        page.get_by_role("form", name="desert").get_by_role("button", name="No").click()
    assert "desert" not in words_of(name)
    page.get_by_role("link", name="More like this").click()
    assert asked(page)[0] == name
    page.get_by_label("Name it").fill("1.10")
    press(page, "Make it a word")
    expect(page.locator("h1 q")).to_have_text("1.10")
    assert "1.10" in words_of(name)

    page.goto(server.origin)
    for word, new, button in (
        ("grass", "land", "Change"),
        ("desert", "land", "Change"),
        ("water", "water", "Retire"),
    ):
        card = page.locator(".words > li").filter(has=page.get_by_role("heading", name=word))
        card.locator("summary").click()
        card.get_by_label("Name").fill(new)
        press(page, button)
        expect(card).to_have_count(0)
    assert sorted(project.manifest().vocabulary) == ["1.10", "land", "night"]
    press(page, "Bring back desert")
    expect(page.get_by_role("heading", name="desert")).to_be_visible()
    assert file.read_text() == before


def test_a_merge_keeps_every_yes_and_the_description_and_can_be_undone(make_project, serve):
    project, names = make_project(None, words="dog, puppy"), list(WORDS)[:6]
    with rewording(project.workspace()) as wording:
        wording.describe("puppy", "a very young dog")
    project.answer("dog", dict(zip(names, [True, False, False], strict=False)))
    project.answer("puppy", dict(zip(names, [False, True, False, False, True], strict=False)))
    before, server = project.manifest().targets(), serve(project)
    visitor = Visitor(server.address, server.process)
    visitor.wait_for(lambda: "Teach puppy" in visitor.get("/"))
    visitor.post("/words/change", word="puppy", name="DOG", description="a very young dog")
    assert project.manifest().targets()[:6, 0].tolist() == [1, 1, 0, -1, 1, -1]
    assert project.manifest().meanings == ["dog"]
    visitor.post("/words/restore", word="puppy")
    assert (project.manifest().targets() == before).all()


def test_undo_takes_back_a_double_click_and_nothing_from_before_a_restart(make_project, serve):
    project = make_project(None, words="night")

    def confirm(times):
        visitor = Visitor((server := serve(project)).address, server.process)
        visitor.wait_for(lambda: "Teach night" in visitor.get("/"))
        shown = re.findall('name="shown" value="(.*?)"', visitor.get("/teach", word="night"))
        pages = [visitor.post("/teach", word="night", shown=shown) for _ in range(times)]
        return visitor, re.findall('name="saved" value="(.*?)"', pages[-1])

    (_, old), (visitor, new) = confirm(times=1), confirm(times=2)
    with pytest.raises(HTTPError):
        visitor.post("/undo", saved=old)
    assert (project.manifest().targets() == 0).sum() == 48
    visitor.post("/undo", saved=new)
    assert (project.manifest().targets() == 0).sum() == 24
