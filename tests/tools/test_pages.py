"""The pages, made from the published notebooks and from a few written here."""

import re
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
from scripts.report_markdown import FOOTER, report_markdown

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
CUT_OFF = """() => [...document.querySelectorAll('.table, math, math *, img, pre')]
    .filter(element => !element.parentElement.closest('.table'))
    .filter(element => {
        const box = element.getBoundingClientRect();
        const spills = element.matches('pre') && element.scrollWidth > box.width + 1;
        return box.width && (spills || box.left < 0 || box.right > innerWidth - 8);
    }).map(element => element.outerHTML.slice(0, 100))"""

SHOWS_RIGHT_EDGE = "image => image.getBoundingClientRect().right <= innerWidth"


def write(executed, folder):
    for name, html in (found := pages(executed, folder)).items():
        (folder / name).write_text(html, encoding="utf-8")
    return found


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(name)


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
        ("09_c.ipynb?download", "notebooks/09_c.ipynb"),
        ("https://example.org/paper.pdf", "https://example.org/paper.pdf"),
    ],
)
def test_a_link_leads_to_the_runs_own_page_or_file(tmp_path, target, href):
    touch(tmp_path, "brief/brief.html", "notebooks/09_c.ipynb")
    page, _ = written(tmp_path, {"01_a": f"# Title\n[it]({target})", "09_c": "## Is it real?"})
    assert page.select_one("main p a")["href"] == href


@pytest.mark.parametrize(
    ("target", "place"),
    [
        ("../docs/benchmarks.md#speed", "docs/benchmarks.md"),
        ("appendix/A1_brand_sentiment.ipynb", "notebooks/appendix/A1_brand_sentiment.ipynb"),
        ("08_helpfulness_amazon_books.ipynb", "notebooks/08_helpfulness_amazon_books.ipynb"),
        ("../build/clothing/brief/brief.html", None),
        ("03_naive_bayes.ipynb?download", "notebooks/03_naive_bayes.ipynb"),
        ("../docs/brief.md", "docs/brief.md"),
    ],
)
def test_a_link_to_what_the_run_lacks_becomes_text_that_says_where_it_is(tmp_path, target, place):
    [page] = written(tmp_path, {"08_helpfulness": f"See [it]({target})."})
    expected = f"See it ({place} in reviewkit’s repository)." if place else "See it."
    assert (page.main.text.strip(), page.select("main a")) == (expected, [])


def mentions():
    """The report's own cells that mention the lessons, the brief and results.csv."""
    [report] = (each.read() for each in notebooks() if each.number == "09")
    texts = (cell.source for cell in report.cells if cell.cell_type == "markdown")
    return "\n\n".join(text for text in texts if re.search(r"lessons|brief|results\.csv", text))


def test_the_report_links_to_the_runs_lessons_brief_and_results(tmp_path):
    touch(tmp_path, "brief/brief.html", "results.csv")
    *_, report = written(tmp_path, {"01_a": "", "02_b": "", "09_c": mentions()})
    links = {link["href"] for link in report.select("main :is(p, li) a")}
    assert links == {"02_b.html", "brief/brief.html", "results.csv"}


def test_in_a_run_without_them_the_reports_mentions_are_plain_text(tmp_path):
    _, report = written(tmp_path, {"01_a": "", "09_c": mentions()})
    assert not report.select("main :is(p, li) a")
    assert "results.csv" in report.main.text and "repository" not in report.main.text


def test_in_markdown_the_reports_mentions_lead_to_tracked_files(tmp_path):
    node = new_notebook(cells=[new_markdown_cell(mentions())])
    text = report_markdown(node, tmp_path).removesuffix(FOOTER + "\n")
    links = set(re.findall(r"\]\((.+?)\)", text))
    assert links == {"notebooks/", "docs/brief.md", "data/results.csv"}
    assert all((HOME / link).exists() for link in links)


def test_a_formula_breaks_between_equations_and_terms_but_not_in_brackets():
    shown = BeautifulSoup(formula(r"a = -b + (c + d) \qquad e < 1", block=True), "html.parser")
    parts = [[part.text for part in each("math")] for each in shown.select(".formula > span")]
    assert parts == [["a", "=−b", "+(c+d)"], ["e", "<1"]]


@pytest.fixture
def phone():
    """A browser's tab, which may ask nothing of the network."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = browser.new_page(viewport={"width": 390, "height": 844}, offline=True), []
        page.on("request", lambda request: asked.append(request.url))
        page.set_default_timeout(10_000)
        yield page
    assert all(url.startswith(("file:", "data:")) for url in asked)


@pytest.mark.browser
def test_the_pages_work_offline_on_a_phone_and_a_laptop(phone, tmp_path):
    from playwright.sync_api import expect

    awkward = {Notebook(HOME / "a/b/12_wide.py"): new_notebook(cells=[new_markdown_cell(AWKWARD)])}
    names, page = list(write(published(notebooks()) | awkward, tmp_path)), phone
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


@pytest.mark.browser
def test_a_tap_enlarges_a_figure_that_is_embedded_once(phone, tmp_path):
    [(name, html)] = write(published(notebooks()[2:3]), tmp_path).items()
    phone.goto((tmp_path / name).as_uri())
    figures = phone.locator("img").all()
    assert len(figures) == html.count("data:image/png") > 0
    for figure in figures:
        small = figure.bounding_box()["width"]
        figure.click()
        assert figure.bounding_box()["width"] == figure.evaluate("e => e.naturalWidth") > small
        assert phone.evaluate("document.documentElement.scrollWidth") == 390
        phone.mouse.wheel(2000, 0)
        phone.wait_for_function(SHOWS_RIGHT_EDGE, arg=figure.element_handle())
        phone.keyboard.press("Space")
        assert figure.bounding_box()["width"] == small


@pytest.mark.browser
def test_a_wide_table_keeps_its_columns_and_its_rows_names_in_view(phone, tmp_path):
    written(tmp_path, {"01_a": AWKWARD})
    phone.goto((tmp_path / "01_a.html").as_uri())
    table = phone.locator("table").first
    table.locator("td").last.scroll_into_view_if_needed()
    headings, cells = ([c.bounding_box() for c in table.locator(t).all()] for t in ("th", "td"))
    assert len({cell["y"] for cell in cells}) == 1
    assert [heading["x"] for heading in headings] == [cell["x"] for cell in cells]
    assert 0 <= cells[0]["x"] < cells[-1]["x"] <= 390 - cells[-1]["width"]
    assert phone.locator("table").last.bounding_box()["width"] < 390  # A long word breaks.


@pytest.mark.browser
def test_links_open_the_runs_files_in_a_browser(phone, tmp_path):
    touch(tmp_path, "notebooks/02_b.ipynb", "brief/brief.html", "results.csv")
    written(tmp_path, {"02_b": "[its notebook](02_b.ipynb?download)", "09_c": mentions()})
    phone.goto((tmp_path / "report.html").as_uri())
    phone.locator("main").get_by_role("link", name="brief").click()
    phone.wait_for_url("**/brief/brief.html")
    phone.go_back()
    with phone.expect_download() as results:
        phone.get_by_role("link", name="results.csv").click()
    phone.get_by_role("link", name="lessons").first.click()
    with phone.expect_request((tmp_path / "notebooks/02_b.ipynb").as_uri()):
        phone.get_by_role("link", name="its notebook").click()
    assert results.value.path().read_text() == "results.csv"
