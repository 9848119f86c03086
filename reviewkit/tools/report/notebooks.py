"""The study's notebooks, read from their sources."""

import re
from dataclasses import dataclass
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from reviewkit.study.run import HOME
from reviewkit.tools.report.definitions import spell_out

DATA, NETWORKS, STACK, REPORT, BRIEF = "01", "06", "07", "09", "11"
COMMENTARY_TAG = "default-data"


@dataclass(frozen=True)
class Notebook:
    """A percent-format source, named `<number>_<subject>.py`."""

    source: Path

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def number(self) -> str:
        return self.name[:2]

    @property
    def executed(self) -> str:
        return f"notebooks/{self.name}.ipynb"

    @property
    def page(self) -> str:
        return "report.html" if self.number == REPORT else f"{self.name}.html"

    @property
    def files(self) -> list[Path]:
        """The source, and the recorded figures and tables that it shows."""
        text = self.source.read_text(encoding="utf-8")
        images = re.findall(r"\]\((\.\./figures/\S+\.png)\)", text)
        tables = [HOME / "data" / "benchmarks" / f"{name}.csv" for name in self.recorded]
        return [self.source, *(self.source.parents[1] / image for image in images), *tables]

    @property
    def recorded(self) -> list[str]:
        """The names of the benchmark's tables that it shows."""
        return re.findall(r'recorded\("([\w.]+)"', self.source.read_text(encoding="utf-8"))

    @property
    def figures(self) -> list[str]:
        """The names of the figures that it may save."""
        subjects = re.findall(r'figure\(\s*"(\w+)"', self.source.read_text(encoding="utf-8"))
        return [f"{self.number}_{subject}.png" for subject in subjects]

    def read(self, commentary: bool = True) -> NotebookNode:
        """The cells, with or without those that comment on the default data's results."""
        node = jupytext.read(self.source, fmt="py:percent")
        for position, cell in enumerate(node.cells):
            cell.id = (
                f"cell-{position}"  # Random ids would change every published line they are on.
            )
        if not commentary:
            node.cells = [c for c in node.cells if COMMENTARY_TAG not in c.metadata.get("tags", [])]
        spell_out(node.cells)
        node.metadata = {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        }
        return node


def notebooks(quick: bool = False) -> list[Notebook]:
    """In order. A quick run has only the data and the report."""
    folder = HOME / "notebooks" / "source"
    return list(map(Notebook, sorted(folder.glob("0[19]_*.py" if quick else "[01][1-9]_*.py"))))


def appendix() -> list[Notebook]:
    return list(map(Notebook, sorted(HOME.glob("notebooks/source/appendix/A*.py"))))


DEMO = Notebook(HOME / "notebooks" / "source" / "10_live_demo.py")
