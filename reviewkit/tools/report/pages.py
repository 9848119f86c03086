"""Executed notebooks as HTML files that link to each other, and need no script and no network."""

import posixpath
import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment, FileSystemLoader
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from reviewkit.tools.report.formulas import formula
from reviewkit.tools.report.notebooks import REPORT, Notebook

TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
BRIEF_PAGE = "brief/brief.html"
HEADINGS = ("h1", "h2", "h3", "h4")


# In characters: a phone's line, a cell's margins, and the narrowest column for prose.
LINE, MARGINS, PROSE = 47, 2, 22


def pages(executed: dict[Notebook, NotebookNode], folder: Path) -> dict[str, str]:
    """Each page by its name. They link only to each other, to the folder's files and to the web."""
    bodies = {notebook: body(node, notebook) for notebook, node in executed.items()}
    # What a notebook's link names in the checkout, and the page that stands for it in a run.
    report = next((each for each in bodies if each.number == REPORT), None)
    targets = {"REPORT.md": report, **{each.executed: each for each in bodies}}
    anchors = {each: {h["id"] for h in soup.find_all(HEADINGS)} for each, soup in bodies.items()}
    for notebook, soup in bodies.items():
        for link in soup.find_all("a", href=True, class_=False):
            url = urlsplit(str(link["href"]))
            if url.scheme:
                continue
            path = posixpath.normpath(f"notebooks/{unquote(url.path)}")
            if target := targets.get(path) if url.path else notebook:
                anchor = slug(unquote(url.fragment))  # A run may have left that section out.
                link["href"] = target.page + (f"#{anchor}" if anchor in anchors[target] else "")
            else:
                link_to_file(link, path, folder)

    template, order = TEMPLATES.get_template("page.html.j2"), [None, *bodies, None]
    return {
        notebook.page: template.render(
            here=notebook,
            body=soup,
            previous=order[at],
            next=order[at + 2],
            labels={each: label(each) for each in bodies},
            report=report,
            brief=BRIEF_PAGE if (folder / BRIEF_PAGE).exists() else None,
            code_style=HtmlFormatter().get_style_defs(".highlight"),
        )
        for at, (notebook, soup) in enumerate(bodies.items())
    }


def body(node: NotebookNode, notebook: Notebook) -> BeautifulSoup:
    """The cells, with an anchor on each heading. The report hides its code."""
    markdown = MarkdownWithMath(renderer=Renderer(notebook.source.parents[1]))
    html = TEMPLATES.get_template("cells.html.j2").render(
        cells=node.cells, markdown=markdown, shows_code=notebook.number != REPORT
    )
    soup, taken = BeautifulSoup(html, "html.parser"), set()
    for heading in soup.find_all(HEADINGS):
        name = slug(heading.text) or "section"
        while name in taken:
            name += "-1"
        taken.add(name)
        heading["id"] = name
        marks = {"class": "anchor", "href": f"#{name}", "aria-label": "Link to this section"}
        heading.append(soup.new_tag("a", attrs=marks))
    for table in soup.find_all("table"):
        fit_table(table)
    return soup


def link_to_file(link: Tag, path: str, folder: Path) -> None:
    """Lead to a file of the run. Any other link becomes text, which says where its target is."""
    name = re.sub(r"^(build/[^/]+|notebooks)/", "", path)
    if not name.startswith("..") and (folder / name).is_file():
        link["href"] = name
        return
    is_of_a_run = path.startswith("build/") or name.startswith("brief/")
    if not is_of_a_run and name not in link.text:
        link.insert_after(f" ({path} in reviewkit’s repository)")
    link.unwrap()


def slug(heading: str) -> str:
    """As GitHub names an anchor. Jupyter's name for it gives the same."""
    return re.sub(r"[^\w-]", "", heading.strip().lower().replace(" ", "-"))


def label(notebook: Notebook) -> str:
    subject = notebook.name[3:].replace("_", " ").capitalize()
    return f"{notebook.number} {subject.replace('Eda ', 'EDA ').replace('bayes', 'Bayes')}"


class Renderer(IPythonRenderer):
    """Formulas become MathML, and images are embedded."""

    def __init__(self, folder: Path) -> None:
        super().__init__(escape=True, exclude_anchor_links=True)
        self.folder = folder

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if not (path := self.folder / url).exists():  # A stale notebook may name one that has gone.
            return text
        png = b64encode(path.read_bytes()).decode()
        return f'<img src="data:image/png;base64,{png}" alt="{text}">'

    def block_math(self, body: str) -> str:
        return formula(body, block=True)

    def inline_math(self, body: str) -> str:
        return formula(body, block=False)


def fit_table(table: Tag) -> None:
    """Mark it `wide` if its columns cannot stand side by side, and give each cell its heading."""
    rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
    columns = list(zip(*rows, strict=False))
    if sum(MARGINS + max(map(narrowest, column)) for column in columns) <= LINE:
        return
    table["class"] = "wide"
    for heading, *cells in columns:
        is_prose = any(len(cell.text) > PROSE and not cell.small for cell in cells)
        for cell in cells:
            cell["data-heading"] = heading.text
            if is_prose:
                cell["class"] = "prose"


def narrowest(cell: Tag) -> int:
    longest_word = max(map(len, cell.text.split()), default=0)
    return max(longest_word, min(len(cell.text) // 3, PROSE))
