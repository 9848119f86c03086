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
from reviewkit.tools.report.notebooks import DATA, REPORT, Notebook

TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
BRIEF_PAGE = "brief/brief.html"
HEADINGS = ("h1", "h2", "h3", "h4")
PROSE_CHARACTERS = 30  # A table's cell with more than this is prose, and needs a wider column.


def pages(executed: dict[Notebook, NotebookNode], folder: Path) -> dict[str, str]:
    """Each page by its name. They link only to each other, to the folder's files and to the web."""
    bodies = {notebook: body(node, notebook) for notebook, node in executed.items()}
    # What a notebook's link names in the checkout, and the page that stands for it in a run.
    report = next((each for each in bodies if each.number == REPORT), None)
    targets = {"REPORT.md": report, **{each.executed: each for each in bodies}}
    anchors = {each: {h["id"] for h in soup.find_all(HEADINGS)} for each, soup in bodies.items()}
    # What a link in the report names in the checkout, and the run's own file, if it has one.
    run_files = {
        "notebooks": next((each.page for each in bodies if each.number not in (DATA, REPORT)), ""),
        "docs/brief.md": existing(BRIEF_PAGE, folder),
        "data/results.csv": existing("results.csv", folder),
    }
    for notebook, soup in bodies.items():
        for link in soup.find_all("a", href=True, class_=False):
            url = urlsplit(str(link["href"]))
            if url.scheme:
                continue
            path = posixpath.normpath(f"notebooks/{unquote(url.path)}")
            if url.query == "download" and existing(path, folder):
                link.attrs.update(href=path, download="")
            elif notebook == report and path in run_files:
                link["href"] = run_files[path]
            elif target := targets.get(path) if url.path else notebook:
                anchor = slug(unquote(url.fragment))  # A run may have left that section out.
                link["href"] = target.page + (f"#{anchor}" if anchor in anchors[target] else "")
            else:
                link_to_file(link, path, folder)
        for link in soup.select("a[href='']"):
            link.unwrap()

    template, order = TEMPLATES.get_template("page.html.j2"), [None, *bodies, None]
    return {
        notebook.page: template.render(
            here=notebook,
            body=soup,
            previous=order[at],
            next=order[at + 2],
            labels={each: label(each) for each in bodies},
            report=report,
            brief=existing(BRIEF_PAGE, folder),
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
        table.wrap(soup.new_tag("div", attrs={"class": "table"}))
    for cell in soup.find_all("td"):
        if len(cell.text) > PROSE_CHARACTERS and not cell.small:
            cell["class"] = "prose"
    for image in soup.find_all("img"):  # A tap ticks the label's box, and the style then enlarges.
        figure = image.wrap(soup.new_tag("span")).wrap(soup.new_tag("label"))
        figure.append(soup.new_tag("input", attrs={"type": "checkbox"}))
        figure["class"] = "figure"
    return soup


def existing(name: str, folder: Path) -> str:
    """The name if the folder holds that file, and otherwise nothing."""
    return name if not name.startswith("..") and (folder / name).is_file() else ""


def link_to_file(link: Tag, path: str, folder: Path) -> None:
    """Lead to a file of the run. Any other link becomes text, which says where its target is."""
    name = re.sub(r"^(build/[^/]+|notebooks)/", "", path)
    if existing(name, folder):
        link["href"] = name
        return
    is_of_a_run = path.startswith("build/") or name.startswith("brief/")
    if not is_of_a_run and name not in link.text:
        link.insert_after(f" ({path} in reviewkit’s repository)")
    link.unwrap()


def slug(heading: str) -> str:
    """GitHub's name for a heading's anchor. Given Jupyter's name for it, the result is the same."""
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
