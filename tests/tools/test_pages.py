"""The pages, made from the published notebooks and from a few written here."""

import shutil
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from dead_links import dead_links
from nbformat.v4 import new_markdown_cell, new_notebook

from reviewkit.study.run import HOME
from reviewkit.tools.report.formulas import formula
from reviewkit.tools.report.notebooks import Notebook, notebooks
from reviewkit.tools.report.pages import pages

AWKWARD = rf"""# Too wide for a phone
$$a = \frac{{\text{{{"a long numerator " * 4}}}}}{{n}} \qquad b = {"x_i + " * 30} 1$$

It runs on, ${"x_i + " * 30} 1$, in a line.

{"| a heading " * 12}|
{"|---" * 12}|
{"| 1,234.567 " * 12}|

| stars | review |
|---|---|
| 5 | {"s" + "o" * 200} good |
"""
CUT_OFF = """() => [...document.querySelectorAll('table, th, td, math, math *, img, pre')]
    .filter(element => {
        const box = element.getBoundingClientRect();
        const spills = element.matches('th, td, pre') && element.scrollWidth > box.width + 1;
        return box.width && (spills || box.left < 0 || box.right > innerWidth - 8);
    }).map(element => element.outerHTML.slice(0, 100))"""


def write(executed, folder):
    for name, html in (found := pages(executed, folder)).items():
        (folder / name).write_text(html, encoding="utf-8")
    return found


def published(chosen):
    return {each: nbformat.read(HOME / each.executed, as_version=4) for each in chosen}


def written(folder, texts):
    """The pages of notebooks that each hold one cell of Markdown."""
    executed = {
        Notebook(Path("notebooks/source", f"{name}.py")): new_notebook(
            cells=[new_markdown_cell(text)]
        )
        for name, text in texts.items()
    }
    return [BeautifulSoup(html, "html.parser") for html in write(executed, folder).values()]


@pytest.mark.parametrize(
    "chosen", [notebooks(), notebooks(quick=True), notebooks()[2:3]], ids=["all", "quick", "one"]
)
def test_no_link_on_the_published_notebooks_is_dead(chosen, tmp_path):
    assert len(write(published(chosen), tmp_path)) == len(chosen)
    assert dead_links(tmp_path) == []


def test_a_page_has_contents_and_leads_to_its_neighbours_and_the_report(tmp_path):
    text = "# Title\n## Is it *real*?\n### Limits\n## Limits"
    first, second, report = written(tmp_path, dict.fromkeys(["01_a", "02_b", "09_c"], text))
    anchors = ["#is-it-real", "#limits", "#limits-1"]
    assert [link["href"] for link in second.select("h2 a, h3 a")] == anchors
    assert [link["href"] for link in second.select("details ul")[0].select("a")] == anchors
    assert second.select_one("details a").text == "Is it real?"
    steps = [[a["href"] for a in page.select(".top a")] for page in (first, second, report)]
    assert steps == [
        ["report.html", "02_b.html"],
        ["01_a.html", "report.html", "report.html"],
        ["02_b.html"],
    ]


@pytest.mark.parametrize(
    ("target", "href"),
    [
        ("09_c.ipynb#Is-it-real?", "report.html#is-it-real"),
        ("09_c.ipynb#left-out", "report.html"),
        ("../REPORT.md", "report.html"),
        ("#title", "01_a.html#title"),
        ("../build/clothing/brief/brief.html", "brief/brief.html"),
        ("brief/brief.html", "brief/brief.html"),
        ("https://example.org/paper.pdf", "https://example.org/paper.pdf"),
    ],
)
def test_a_link_leads_to_the_runs_own_page_or_file(tmp_path, target, href):
    (tmp_path / "brief").mkdir()
    (tmp_path / "brief/brief.html").touch()
    page, _ = written(tmp_path, {"01_a": f"# Title\n[it]({target})", "09_c": "## Is it real?"})
    assert page.select_one("main p a")["href"] == href


@pytest.mark.parametrize(
    ("target", "place"),
    [
        ("../docs/benchmarks.md#speed", "docs/benchmarks.md"),
        ("appendix/A1_brand_sentiment.ipynb", "notebooks/appendix/A1_brand_sentiment.ipynb"),
        ("08_helpfulness_amazon_books.ipynb", "notebooks/08_helpfulness_amazon_books.ipynb"),
        ("../build/clothing/brief/brief.html", None),
    ],
)
def test_a_link_to_what_the_run_lacks_becomes_text_that_says_where_it_is(tmp_path, target, place):
    [page] = written(tmp_path, {"08_helpfulness": f"See [it]({target})."})
    expected = f"See it ({place} in reviewkit’s repository)." if place else "See it."
    assert (page.main.text.strip(), page.select("main a")) == (expected, [])


def test_a_formula_breaks_between_equations_and_terms_but_not_in_brackets():
    shown = BeautifulSoup(formula(r"a = -b + (c + d) \qquad e < 1", block=True), "html.parser")
    parts = [[part.text for part in each("math")] for each in shown.select(".formula > span")]
    assert parts == [["a", "=−b", "+(c+d)"], ["e", "<1"]]


@pytest.mark.browser
def test_the_pages_work_offline_on_a_phone_and_a_laptop(tmp_path):
    from playwright.sync_api import expect, sync_playwright

    awkward = {Notebook(HOME / "a/b/12_wide.py"): new_notebook(cells=[new_markdown_cell(AWKWARD)])}
    names = list(write(published(notebooks()) | awkward, tmp_path))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = (
            browser.new_page(viewport={"width": 390, "height": 844}, offline=True),
            [],
        )
        page.on("request", lambda request: asked.append(request.url))
        page.goto((tmp_path / names[0]).as_uri())
        for name in names:
            page.wait_for_url(f"**/{name}*")
            assert page.evaluate(CUT_OFF) == [], name
            assert page.evaluate("document.documentElement.scrollWidth") == 390
            assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
            page.get_by_text("Contents", exact=True).click()
            (last := page.locator("details a[href^='#']").last).click()
            expect(page.locator(f"[id='{last.get_attribute('href')[1:]}']")).to_be_in_viewport()
            if name != names[-1]:
                page.locator(".bottom [rel=next]").click()
        page.set_viewport_size({"width": 1280, "height": 720})
        page.get_by_role("link", name="The report").first.click()
        page.wait_for_url("**/report.html")
        assert page.evaluate(CUT_OFF) == []
        expect(page.get_by_role("navigation", name="Contents")).to_be_in_viewport()
    assert all(url.startswith(("file:", "data:")) for url in asked)
