"""The executed report as Markdown with no code, for GitHub to show from the checkout's root."""

import posixpath
import re
from base64 import b64decode
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

FOOTER = (
    "---\n\n`make publish` wrote this page from"
    " [notebook 09](notebooks/09_evaluation_report.ipynb)."
    " [Benchmarks](docs/benchmarks.md) has the results on other data, and the [README](README.md)"
    " shows how to get this report for your own reviews."
)


def report_markdown(node: NotebookNode, figures: Path) -> str:
    """`figures` holds the notebook's images as files."""
    names = {path.read_bytes(): path.name for path in figures.glob("09_*.png")}
    blocks = []
    for cell in node.cells:
        if cell.cell_type == "markdown":
            blocks.append(re.sub(r"(?<=\]\()(?!\w+:|#)[^)]+", from_the_root, cell.source))
        for output in cell.get("outputs", []):
            if png := output.data.get("image/png"):
                alt = escaped(output.metadata["image/png"]["alt"])
                blocks.append(f"![{alt}](figures/{names[b64decode(png)]})")
            else:
                html = BeautifulSoup(output.data["text/html"], "html.parser")
                blocks.append(table(html.table) if html.table else paragraph(html))
    return "\n\n".join([*blocks, FOOTER]) + "\n"


def from_the_root(link: re.Match[str]) -> str:
    path = posixpath.normpath(f"notebooks/{link[0]}")
    return f"{path}/" if link[0].endswith("/") else path


def paragraph(html: Tag) -> str:
    lead = f"**{escaped(html.strong.extract().text)}** " if html.strong else ""
    return lead + escaped(html.text)


def table(html: Tag) -> str:
    header, *rows = (
        [escaped(cell.text) for cell in row.select("th, td")] for row in html.select("tr")
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def escaped(text: str) -> str:
    """On one line, and with nothing that Markdown would take for markup."""
    return re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", " ".join(text.split()))
