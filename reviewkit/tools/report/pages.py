"""An executed notebook as one HTML file that needs no script and no network."""

import re
from base64 import b64encode
from pathlib import Path

from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from reviewkit.tools.report.notebooks import REPORT, Notebook

HERE = Path(__file__).parent


def page(node: NotebookNode, notebook: Notebook, everything: list[Notebook]) -> str:
    """The notebook's page, with links to the others. The report hides its code."""
    pages = {f"{other.name}.ipynb": other.page for other in everything}
    exporter = Exporter(
        Renderer(pages, notebook.source.parents[1]), exclude_input=notebook.number == REPORT
    )
    resources = {
        "title": node.cells[0].source.splitlines()[0].lstrip("# "),
        "style": (HERE / "page.css").read_text() + HtmlFormatter().get_style_defs(".highlight"),
        "links": [(label(other), other.page, other == notebook) for other in everything],
    }
    return exporter.from_notebook_node(node, resources)[0]


def label(notebook: Notebook) -> str:
    return re.sub(r"\beda\b", "EDA", notebook.name.replace("_", " ")).replace("bayes", "Bayes")


class Exporter(HTMLExporter):
    def __init__(self, renderer: "Renderer", exclude_input: bool) -> None:
        super().__init__(
            template_name="basic",
            raw_template=(HERE / "page.html.j2").read_text(),
            exclude_input=exclude_input,
        )
        self.register_filter("render", MarkdownWithMath(renderer=renderer).render)


class Renderer(IPythonRenderer):
    """Formulas become MathML, images are embedded, and links to notebooks go to their pages."""

    def __init__(self, pages: dict[str, str], folder: Path) -> None:
        super().__init__(escape=True, exclude_anchor_links=True)
        self.pages = pages
        self.folder = folder

    def image(self, text: str, url: str, title: str | None = None) -> str:
        png = b64encode((self.folder / url).read_bytes()).decode()
        return f'<img src="data:image/png;base64,{png}" alt="{text}">'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if url.endswith(".ipynb") and url not in self.pages:  # A quick run leaves the lessons out.
            return text
        return super().link(text, self.pages.get(url, url), title)

    def block_math(self, body: str) -> str:
        return convert(spaced(body), display="block")

    def inline_math(self, body: str) -> str:
        return convert(spaced(body))


def spaced(formula: str) -> str:
    """TeX leaves a gap after "log", and MathML does not."""
    return formula.replace(r"\log ", r"\log\, ")
