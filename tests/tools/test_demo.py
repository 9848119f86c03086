import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from http.client import HTTPConnection
from threading import Event
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
from bs4 import BeautifulSoup
from samples import made_up_reviews

from reviewkit.predictor.file import save_model
from reviewkit.study.run import Run
from reviewkit.study.study import Study
from reviewkit.tools.demo.card import cards
from reviewkit.tools.demo.launch import single_use
from reviewkit.tools.demo.panel import Panel
from reviewkit.tools.demo.voices import Answer, voices

EXAMPLES = {"Mixed": ("okay", "<mixed>")}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    made_up_reviews(seed=1).to_parquet(path := tmp_path_factory.mktemp("demo") / "reviews.parquet")
    return Study("10", Run.of(str(path), path.with_name("run")))


@pytest.fixture(scope="module")
def models(study, trained):
    return voices(study, trained)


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
        assert len(page.select(".words")) == 3 * ("wonderful" in panel.box.value)
        assert page.text.count("holds nothing") == 3 * (panel.box.value in ["<br>", "zzqx."])
    panel.buttons["A real review"].click()
    [rating] = set(study.test["rating"][study.test["document"] == panel.box.value])
    assert f"Its writer gave it {rating}." in shown(panel).text


@pytest.mark.parametrize("name", ["Naive Bayes", "RMLR"])
def test_pushes_add_up_to_the_distance_from_a_review_that_says_nothing(study, models, name):
    voice = models[name]
    answer = voice(study.known["document"].iloc[0] + " Wonderful, wonderful, it isn't zzqx!")
    silent = voice.probabilities(voice.features.transform([""]))[0]
    distance = (answer.probabilities - silent) @ study.scale
    assert answer.words()["push"].sum() == pytest.approx(distance, abs=0.01)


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


@pytest.fixture
def address(study, trained, tmp_path):
    """What `reviewkit demo` prints. DEMO_RUN names a default run's folder to show instead."""
    save_model(trained, path := tmp_path / "shop.reviewkit")
    given = [study.run.source, "--model", path, "--out", tmp_path / "run"]
    given = ["--out", os.environ["DEMO_RUN"]] if "DEMO_RUN" in os.environ else given
    command, environment = [sys.executable, "-m", "reviewkit", "demo", *given], {"BROWSER": "true"}
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield next(m[0] for line in server.stdout if (m := re.search(r"http://\S+", line)))
            kernels = psutil.Process(server.pid).children()
        finally:
            server.terminate()
    assert not psutil.wait_procs(kernels, timeout=30)[1]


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


@pytest.mark.browser
def test_the_demo_in_a_browser(address):
    """DEMO_SCREENSHOT names a PNG file to save."""
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, outside = browser.new_page(viewport={"width": 1280, "height": 720}), []
        page.route(re.compile(r"//(?!127\.0\.0\.1:)"), lambda r: (outside.append(r), r.abort()))
        page.goto(address, timeout=120_000)
        box, words = page.get_by_label("Your review"), page.locator(".words")
        expect(box).to_be_in_viewport(timeout=120_000)
        expect(page.locator("pre, .highlight")).to_have_count(0)
        if path := os.environ.get("DEMO_SCREENSHOT"):
            page.locator(".review-demo").screenshot(path=path)

        count = page.locator(".review-card").count()
        assert len({card.bounding_box()["y"] for card in page.locator(".review-card").all()}) == 1
        box.fill(text := "Excellent, wonderful, perfect! I love it <b> $2 or $3")
        expect(words).to_have_text([text] * count)
        expect(page.locator(".stars")).to_have_text(["★★★★★ 5 of 5"] * count)
        page.get_by_role("button", name="A real review").click()
        expect(page.locator(".facts")).to_contain_text("Its writer gave it")
        expect(page.locator(".words:has(span)")).to_have_count(count, timeout=30_000)

        page.set_viewport_size({"width": 390, "height": 844})
        page.get_by_role("button", name="Negation").click()
        expect(words.first).to_contain_text("not flattering")
        for part in page.locator("textarea, .review-demo button, .review-card").all():
            assert 0 <= (place := part.bounding_box())["x"] <= 390 - place["width"]

        [kernel] = [p for p in psutil.Process().children(True) if "ipykernel" in str(p.cmdline())]
        page.reload(wait_until="commit")
        assert not psutil.wait_procs([kernel], timeout=30)[1]
    assert outside == []


def test_the_browser_gets_an_address_without_the_token_that_works_once():
    door = urlsplit(single_use(target := "http://127.0.0.1:1/?token=secret"))

    def get(path):
        (connection := HTTPConnection(door.netloc, timeout=10)).request("GET", path)
        return connection.getresponse().getheader("Location")

    assert door.scheme == "http" and "secret" not in door.geturl()
    assert [get("/"), get(door.path)] == [None, target]
    with pytest.raises(ConnectionError):
        get(door.path)
