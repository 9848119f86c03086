import json
import os
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest
from bs4 import BeautifulSoup
from samples import made_up_reviews

from reviewkit.study.run import Run
from reviewkit.study.study import Study
from reviewkit.tools.demo.panel import panel
from reviewkit.tools.demo.voices import saved_model, voices


def test_the_panel_answers_with_each_model_and_keeps_text_as_text(parquet, tmp_path):
    study = Study("10", Run.of(str(parquet(made_up_reviews())), tmp_path))
    shown = voices(study, saved_model(study))
    choice, buttons, box, answer = panel(shown, {"Mixed": "okay"}, study.test).children
    box.value = text = "<img src=x onerror=alert(1)> wonderful &amp; <b>excellent</b>, $awful$"
    for name in choice.options:
        choice.value = name
        card = BeautifulSoup(answer.value, "html.parser")
        assert (card.select_one(".words").text, card.select("img")) == (text, [])
        pushes = {span.text: float(span["title"]) for span in card.select("span")}
        assert pushes["awful"] < 0 < pushes["wonderful"]
        assert "% of voters" in card.text
    for box.value in ["<br>", "zzqx", "good " * 2000, " "]:
        assert ("Expected rating" in answer.value) == ("good" in box.value)
        assert ("cannot tell" in answer.value) == (box.value in ["<br>", "zzqx"])
    buttons.children[-1].click()
    [rating] = set(study.test["rating"][study.test["document"] == box.value])
    assert f"True rating: <b>{rating}</b>" in answer.value


@pytest.fixture
def lab(parquet, tmp_path):
    """The facts of a JupyterLab server that `reviewkit demo` has started."""
    source = os.environ.get("DEMO_SOURCE") or parquet(made_up_reviews())
    folders = {
        f"JUPYTER{name}_DIR": str(tmp_path / name)
        for name in ["_RUNTIME", "_CONFIG", "LAB_WORKSPACES"]
    }
    command = [sys.executable, "-m", "reviewkit", "demo", source, "--out", tmp_path / "run"]
    with subprocess.Popen(command, env=os.environ | folders | {"BROWSER": "true"}) as server:
        while not (found := list(tmp_path.glob("_RUNTIME/jpserver-*.json"))):
            assert server.poll() is None
            time.sleep(0.2)
        time.sleep(1)
        yield json.loads(found[0].read_text())
        server.terminate()


@pytest.mark.browser
def test_the_demo_in_a_browser(lab):
    """DEMO_SOURCE names other reviews, and DEMO_SCREENSHOT a PNG file to save."""
    from playwright.sync_api import expect, sync_playwright

    assert lab["url"].startswith("http://127.0.0.1:")
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"{lab['url']}api/contents"
        )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1300, "height": 1500})
        page.goto(f"{lab['url']}lab/tree/10_live_demo.ipynb?token={lab['token']}")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=60_000)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        live = page.locator(".widget-vbox")
        expect(live).to_be_visible(timeout=60_000)
        if path := os.environ.get("DEMO_SCREENSHOT"):
            live.screenshot(path=path)

        stars = live.locator(".stars")
        for model in ["Naive Bayes", "RMLR", "Stacked model", "Stack + frozen encoder"]:
            live.get_by_role("button", name=model).click()
            live.locator("textarea").fill("Excellent, wonderful, perfect! I love it <b>")
            expect(stars).to_have_text("★★★★★ 5")
            expect(live.locator(".words")).to_contain_text("I love it <b>")
            live.locator("textarea").fill("Terrible, awful, a waste of money")
            expect(stars).to_have_text("★☆☆☆☆ 1")
        live.get_by_role("button", name="Negation").click()
        expect(live.locator(".words")).to_contain_text("not flattering")
        live.get_by_role("button", name="Held-out review").click()
        expect(live).to_contain_text("True rating")
