"""Both reports and the validation page in Chromium, with nothing outside to be reached."""

import html
import re
import shutil

import pytest
from helpers import TAGSMITH, chromium, editing_params, offline_page, run, use_tiny_backbone
from mlflow import MlflowClient
from playwright.sync_api import expect

from benchmarks.processes import background, free_port, listening, wait_until
from tagsmith.evaluation.trials import Trials
from tagsmith.labels.options import LabelOptions
from tagsmith.tagging.tagger import Tagger

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("reports")]
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def project(site, tmp_path_factory, tiny_weights):
    """Two methods, a target, and some labels for the audit to find."""
    home = tmp_path_factory.mktemp("reports")
    spoiled = re.sub(r"(1[0-7][05]\.jpg,).*", r"\1night;sun", site.labels.read_text())
    (home / "tags.csv").write_text(spoiled)
    options = "--images", site.photos, "--labels", "tags.csv", "--unlisted", "no", "--share-images"
    run(home, *TAGSMITH, "init", "project", *options)
    use_tiny_backbone(project := home / "project", tiny_weights)
    with editing_params(project) as params:
        params["run"]["train_ecc"] = ["best"]
        params["datasets"]["images"]["targets"] = {"moon": {"recall": 0.95}}
    assert "'moon': a recall of 0.95" in run(project, "dvc", "repro").stderr
    return project


@pytest.fixture(scope="module")
def pages(site, project, tmp_path_factory):
    taggers = {"poor": Tagger.load(site.poor), "<i>good": Tagger.load(site.good)}
    trials = Trials.run(taggers, site.photos, [site.labels], LabelOptions(unlisted="no"))
    (evaluation := tmp_path_factory.mktemp("page") / "two.html").write_text(trials.html(), "utf-8")
    return {
        "pipeline": project / "reports/pages/images.html",
        "evaluate": evaluation,
        "validation": project / "reports/data_docs/images/index.html",
    }


@pytest.fixture(params=["pipeline", "evaluate"])
def page(request, pages):
    with offline_page(pages[request.param]) as page:
        yield page


def column(table, number):
    return table.locator(f"td:nth-child({number})").all_inner_texts()


def test_the_worst_words_come_first_under_explained_headings_that_sort(page):
    table = page.locator("[id^=labels] table").first
    f1 = list(map(int, column(table, 2)))
    assert f1 == sorted(f1) != f1[::-1]
    assert "of its tags, how many are right" in table.locator("thead").inner_text()
    table.locator("th span:text-is('photos')").click()
    photos = list(map(int, column(table, 6)))
    assert photos == sorted(photos)
    assert "<b>x</b>" in column(table, 1)
    assert page.locator("b:text-is('x'), i:not(.swatch)").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_only_mistakes_shows_those_of_one_model(page):
    table = page.locator("[id^=labels] table").first
    page.check("#mistakes-only")
    while page.is_visible("#more"):
        page.click("#more")
    cards = page.locator("#cards article")
    assert cards.count() == cards.filter(has=page.locator(".wrong, .missed")).count() > 0
    assert len(set(cards.locator("small").all_inner_texts())) == 1
    assert cards.locator(".missed").count() == sum(map(int, column(table, 7)))


def test_back_restores_the_filters(page):
    def view():
        filters = page.input_value("#label-filter"), page.is_checked("#mistakes-only")
        return filters, page.locator("#cards h4").all_inner_texts()

    unfiltered = view()
    (link := page.locator("[id^=labels] a").first).click()
    assert (mistakes := view())[0] == (link.inner_text(), True)
    expect(page.locator("#cards article").first).to_be_in_viewport()
    page.select_option("#label-filter", "water")
    assert view() not in (mistakes, unfiltered)
    page.go_back()
    assert view() == mistakes
    page.go_back()
    assert view() == unfiltered


def test_back_from_another_page_restores_the_filters(pages):
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.goto(pages["evaluate"].as_uri())
        page.select_option("#label-filter", "moon")
        count = page.inner_text("#gallery-count")
        page.goto(pages["validation"].as_uri())
        page.go_back()
        assert page.input_value("#label-filter") == "moon"
        assert page.inner_text("#gallery-count") == count != "80 of 80 photos"


def test_on_a_phone_rows_keep_their_names_and_file_names_are_whole(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for table in page.locator(".scroll").all():
        table.evaluate("table => table.scrollLeft = table.scrollWidth")
        name = table.locator("td").first.bounding_box()
        assert 0 <= name["x"] < name["x"] + name["width"] < 0.6 * PHONE["width"]
    names = page.locator("article h4")
    assert names.first.inner_text().startswith("a_site_visit")
    assert names.evaluate_all("all => all.every(name => name.scrollWidth <= name.clientWidth)")


@pytest.mark.parametrize("name", ["pipeline", "evaluate", "validation"])
def test_every_page_follows_the_dark_theme(pages, name):
    with offline_page(pages[name]) as page:
        expect(page.locator("body")).to_have_css("background-color", "rgb(251, 250, 247)")
        page.emulate_media(color_scheme="dark")
        expect(page.locator("body")).to_have_css("background-color", "rgb(22, 24, 27)")


def test_a_target_that_falls_short_is_said_at_the_top(pages):
    with offline_page(pages["pipeline"]) as page:
        assert "moon: a recall of 0.95" in page.inner_text("#summary")


def test_the_commands_run_as_printed_in_a_clone(project, pages, tmp_path):
    run(project, "dvc", "remote", "add", "--default", "team", tmp_path / "remote")
    run(project, "sh", "-c", "dvc push && git add --all && git commit -m Train")
    run(tmp_path, "git", "clone", project, clone := tmp_path / "clone")
    run(clone, "dvc", "pull")
    printed = re.findall(
        r'<code class="command">(.*?)</code>', pages["pipeline"].read_text("utf-8")
    )
    commands = [html.unescape(command) for command in printed if command != "tagsmith review"]
    assert [command.split()[0] for command in commands] == ["tagsmith", "mkdir", "dvc"]
    said = [run(clone, "sh", "-c", command).stderr for command in commands]
    assert "Tagged 80 of 80" in said[0]
    assert len(list(clone.glob("corrections/images/*.csv"))) == 1


def test_the_links_work_inside_mlflow(project, tmp_path):
    store = f"sqlite:///{shutil.copy(project / 'mlflow.db', tmp_path)}"
    client, port = MlflowClient(store), free_port()
    runs = client.search_runs([client.get_experiment_by_name("images").experiment_id])
    [best] = (r.info for r in runs if client.list_artifacts(r.info.run_id, "pages"))
    origin = f"http://127.0.0.1:{port}/"
    with (
        background(tmp_path, *TAGSMITH, "ui", "--port", port) as server,
        chromium() as browser,
    ):
        wait_until(lambda: listening(port), server)
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(origin), lambda route: route.abort())
        run_page = f"{origin}#/experiments/{best.experiment_id}/runs/{best.run_id}"
        page.goto(f"{run_page}/artifacts/pages/images.html")
        report = page.frame_locator("iframe")
        report.locator("nav a:text-is('Data')").click()
        expect(report.locator("#data h2")).to_be_in_viewport()
        word = (link := report.locator("#labels a").first).inner_text()
        link.click()
        expect(report.locator("#label-filter")).to_have_value(word)
        page.evaluate("history.back()")
        expect(report.locator("#label-filter")).to_have_value("")
