import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from threading import Event
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from bs4 import BeautifulSoup
from samples import made_up_reviews

from reviewkit.predictor import train
from reviewkit.predictor.file import save_model
from reviewkit.study.run import Run
from reviewkit.study.study import Study
from reviewkit.tools.commands.explain import explain
from reviewkit.tools.demo.launch import single_use
from reviewkit.tools.demo.panel import Panel, cards
from reviewkit.tools.demo.predictors import Answer, predictors

EXAMPLES = {"Mixed": ("okay", "<mixed>")}
LOADING_MILLISECONDS = 120_000


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    made_up_reviews(seed=1).to_parquet(path := tmp_path_factory.mktemp("demo") / "reviews.parquet")
    return Study("10", Run.of(str(path), path.with_name("run")))


@pytest.fixture(scope="module")
def models(study, trained):
    return predictors(study, trained)


def shown(panel):
    return BeautifulSoup(panel.answer.value, "html.parser")


def test_every_model_colours_the_words_and_keeps_text_as_text(study, models, trained):
    panel = Panel(models, trained, EXAMPLES, study.test)
    assert "Meant as <mixed>." in shown(panel).text
    text = "<img src=x onerror=alert(1)> wonderful &amp; <b>excellent</b>, $awful$"
    panel.box.value = text
    page = shown(panel)
    assert [name.text for name in page("h3")] == ["Stacked model", "Naive Bayes", "RMLR"]
    assert "% of voters" in page.text and not page("img")
    for words in page.select(".words"):
        pushes = {span.text: float(span["title"]) for span in words("span")}
        assert words.text == text and pushes["awful"] < 0 < pushes["wonderful"]
    for panel.box.value in ["<br>", "zzqx.", "wonderful " * 2000, " "]:
        page = shown(panel)
        assert len(page.select(".words")) == (3 if "wonderful" in panel.box.value else 0)
        assert page.text.count("too little") == (3 if panel.box.value in ["<br>", "zzqx."] else 0)
    panel.buttons["A real review"].click()
    [rating] = set(study.test["rating"][study.test["document"] == panel.box.value])
    assert f"Its writer gave it {rating}." in shown(panel).text


@pytest.mark.parametrize("name", ["Naive Bayes", "RMLR"])
def test_pushes_add_up_to_the_distance_from_a_review_that_says_nothing(study, models, name):
    model = models[name]
    answer = model(study.known["document"].iloc[0] + " Wonderful, wonderful, it isn't zzqx!")
    silent = model.probabilities(model.features.transform([""]))[0]
    distance = (answer.probabilities - silent) @ study.scale
    assert answer.words()["push"].sum() == pytest.approx(distance, abs=0.01)


@pytest.fixture(scope="module")
def lenient(trained, tmp_path_factory):
    """Models of reviews that mostly give five stars, and all hold the same few idle words."""
    rows = made_up_reviews(1500)
    rows = rows[(rows["rating"] == 5) | (rows.index % 4 == 0)]
    rows = rows.assign(text=rows["text"] + " Size x, s, g, h or j. Thumbs down the die.")
    rows.to_parquet(path := tmp_path_factory.mktemp("lenient") / "reviews.parquet")
    return predictors(Study("10", Run.of(str(path), path.with_name("run"))), trained)


@pytest.mark.parametrize("name", ["Naive Bayes", "RMLR"])
@pytest.mark.parametrize(
    "text",
    ["x", "it is a", "sdf sdf s df g h j", "👎", "Die Qualität ist schlecht, gar nicht excellent"],
)
def test_a_model_with_almost_nothing_to_go_on_cannot_tell(lenient, name, text):
    assert lenient[name](text) is None
    assert lenient[name]("Wonderful").probabilities.idxmax() == 5


def test_a_range_of_one_rating_names_it_once(study, models, trained):
    panel = Panel(models, trained, EXAMPLES, study.test)
    panel.box.value = text = "Excellent, wonderful, perfect! I love it, highly recommended."
    assert "90% range: 5 only" in shown(panel).text
    assert re.search("90% range +5 only", explain(trained, text))


@pytest.mark.parametrize(
    ("chances", "headline"),
    [
        ({1: 0.4, 3: 0.1, 5: 0.5}, "Cannot tell"),
        ({1: 0.2, 3: 0.6, 5: 0.2}, "★★★☆☆ 3 of 5"),
        ({0: 0.3, 1: 0.7}, "Cannot tell"),
        ({0: 0.1, 50: 0.1, 100: 0.8}, "100 of 100"),
    ],
)
def test_a_model_that_is_torn_between_praise_and_complaint_says_so(chances, headline):
    answer = Answer(pd.Series(chances), lambda: pd.DataFrame(columns=["start", "end", "push"]))
    page = BeautifulSoup(cards("text", {"A model": answer}), "html.parser")
    assert page.select_one(".stars").text == headline


def test_slow_colours_follow_the_stars_and_never_replace_a_newer_answer(
    study, models, trained, monkeypatch
):
    monkeypatch.setattr("reviewkit.tools.demo.panel.PAUSE_SECONDS", 0)
    started, may_end = Event(), Event()

    def slow(text):
        def words():
            started.set()
            assert may_end.wait(60)
            return answer.words()

        answer = models["RMLR"](text)
        return replace(answer, words=words, is_slow=True) if text != "awful" else answer

    panel = Panel({"Slow": slow}, trained, EXAMPLES, study.test)
    assert started.wait(60) and shown(panel).select(".stars, [aria-busy]")[1].text == "okay"
    for text in "awful", "wonderful":
        panel.box.value = text
        may_end.set()
        panel.painter.submit(int).result()
        assert shown(panel).select_one(".words span").text == text


@contextmanager
def serving(model, study, folder):
    """The server, and the address that it prints. DEMO_RUN names a default run to show instead."""
    save_model(model, path := folder / "shop.reviewkit")
    given = [study.run.source, "--model", path, "--out", folder / "run"]
    given = ["--out", os.environ["DEMO_RUN"]] if "DEMO_RUN" in os.environ else given
    command, environment = [sys.executable, "-m", "reviewkit", "demo", *given], {"BROWSER": "true"}
    with psutil.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            printed = (re.search(r"http://\S+", line) for line in server.stdout)
            yield server, next(filter(None, printed))[0]
        finally:
            kernels = server.children()
            server.terminate()
    assert not psutil.wait_procs(kernels, timeout=30)[1]


@pytest.fixture
def address(study, trained, tmp_path):
    with serving(trained, study, tmp_path) as (_, address):
        yield address


def test_the_address_gives_the_panel_without_code_and_nothing_else_is_served(address):
    url = urlsplit(address)

    def get(path, **headers):
        connection = HTTPConnection(url.netloc, timeout=120)
        connection.request("GET", path, headers=headers)
        reply = connection.getresponse()
        return reply.status, reply.getheader("Location", ""), reply.read().decode()

    status, _, page = get(f"/?{url.query}")
    assert (url.hostname, status) == ("127.0.0.1", 200)
    assert "application/vnd.jupyter.widget-view+json" in page
    assert "saved_model" not in page and "A worked example" not in page
    for query in "", "token=wrong":
        assert get(f"/?{query}")[1].startswith("/login")
    assert get(f"/?{url.query}", Host="example.org")[0] == 403
    for path in ["", "10_live_demo.ipynb", "voila/tree", "api/contents"]:
        assert get(f"/voila/files/{path}?{url.query}")[0] == 403
        assert not path or get(f"/{path}?{url.query}")[1] == f"/voila/files/{path}"


@pytest.fixture(scope="module")
def four_cards(study, bert, tmp_path_factory):
    """The address of a demo whose model has an encoder."""
    model = train.tested(study.corpus, train.rating_part(study.known, str(bert)))
    with serving(model, study, tmp_path_factory.mktemp("served")) as (_, address):
        yield address


@pytest.fixture
def page():
    """A browser's tab, which may ask nothing of another computer."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, outside = browser.new_page(viewport={"width": 1280, "height": 720}), []
        page.route(re.compile(r"//(?!127\.0\.0\.1:)"), lambda r: (outside.append(r), r.abort()))
        yield page
    assert outside == []


def load(page, address):
    page.goto(address, timeout=LOADING_MILLISECONDS)
    page.locator(".review-card").first.wait_for(timeout=LOADING_MILLISECONDS)


@pytest.mark.browser
def test_the_demo_in_a_browser(page, four_cards):
    """DEMO_SCREENSHOT names a PNG file to save."""
    from playwright.sync_api import expect

    load(page, four_cards)
    box, words = page.get_by_label("Your review"), page.locator(".words")
    expect(box).to_be_in_viewport()
    expect(page.locator("pre, .highlight")).to_have_count(0)
    if path := os.environ.get("DEMO_SCREENSHOT"):
        page.locator(".review-demo").screenshot(path=path)

    # A screen reader speaks a status only if it changes while the element stays on the page.
    status = page.get_by_role("status").element_handle(timeout=5000)
    box.fill(text := "Excellent, wonderful, perfect! I love it <b> $2 or $3")
    expect(words).to_have_text([text] * 4)
    expect(page.locator(".stars")).to_have_text(["★★★★★ 5 of 5"] * 4)
    expect(page.get_by_role("status")).to_contain_text("RMLR: 5 of 5")
    assert status.evaluate("element => element.isConnected")
    page.get_by_role("button", name="A real review").click()
    expect(page.locator(".facts")).to_contain_text("Its writer gave it")
    expect(page.locator(".words:has(span)")).to_have_count(4, timeout=30_000)

    kernels = [p for p in psutil.Process().children(True) if "ipykernel" in str(p.cmdline())]
    page.reload(wait_until="commit")
    assert not psutil.wait_procs([max(kernels, key=psutil.Process.create_time)], timeout=30)[1]


@pytest.mark.browser
@pytest.mark.parametrize(
    ("width", "across", "smallest_text"), [(375, 1, 12), (390, 1, 12), (1024, 4, 14), (1920, 4, 20)]
)
def test_loaded_at_any_width_the_demo_fits_and_can_be_read(
    page, four_cards, width, across, smallest_text
):
    page.set_viewport_size({"width": width, "height": 768})  # A later resize would hide a fault.
    load(page, four_cards)
    page.get_by_label("Your review").fill("Wonderful, but a little large.")
    page.locator(".words", has_text="Wonderful").nth(3).wait_for()
    for part in page.locator("h1, textarea, .review-demo button, .review-card").all():
        assert 0 <= (place := part.bounding_box())["x"] <= width - place["width"]
    charts = [chart.bounding_box() for chart in page.locator(".bars").all()]
    assert len(charts) == 4 and len({chart["y"] for chart in charts}) == 4 / across
    assert charts[0]["y"] + charts[0]["height"] <= page.locator(".words").first.bounding_box()["y"]
    texts = page.locator("#rendered_cells :is(p, label, button, .bars div):visible")
    sizes = texts.evaluate_all("all => all.map(e => parseFloat(getComputedStyle(e).fontSize))")
    assert min(sizes) >= smallest_text


@pytest.mark.browser
@pytest.mark.parametrize("stopped", ["server", "kernel"])
def test_the_page_says_that_it_is_loading_and_that_it_has_stopped(
    page, study, trained, tmp_path, stopped
):
    from playwright.sync_api import expect

    with serving(trained, study, tmp_path) as (server, address):
        page.goto(address, wait_until="commit")
        loading = re.compile(r"Getting the models ready: step \d of \d")
        expect(page.locator("#loading_text")).to_have_text(loading, timeout=30_000)
        expect(page.locator(".stars").first).to_be_visible(timeout=LOADING_MILLISECONDS)
        expect(page.get_by_role("alert")).to_have_count(0)
        if stopped == "kernel":
            [kernel] = server.children()
            kernel.kill()
            expect(page.get_by_role("alert")).to_be_visible(timeout=30_000)
    page.get_by_label("Your review").fill("Terrible")
    expect(page.get_by_role("alert")).to_contain_text("The demo has stopped")
    expect(page.locator(".stars:visible")).to_have_count(0)


def test_the_browser_gets_an_address_without_the_token_that_works_once():
    door = urlsplit(single_use(target := "http://127.0.0.1:1/?token=secret"))

    def get(path):
        (connection := HTTPConnection(door.netloc, timeout=10)).request("GET", path)
        return connection.getresponse().getheader("Location")

    assert door.scheme == "http" and "secret" not in door.geturl()
    assert [get("/"), get(door.path)] == [None, target]
    with pytest.raises(ConnectionError):
        get(door.path)
