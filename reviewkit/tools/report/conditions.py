"""Leave out the cells that a run's data cannot support.

A cell tagged `if:target` stays only if `target` is true in the notebook when the cell's turn comes,
and one tagged `unless:target` only if it is false. Any expression without a comma will do. Several
tags must all hold, and are tried in order.

`section-if:target`, on a cell that opens with a heading, decides for that heading's whole section.
`data:amazon-books` marks a comment on that data set's results, which other runs leave out.
"""

import re
from typing import Any

from nbclient.exceptions import CellExecutionError
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode

KINDS = {
    "if": "bool({})",
    "unless": "not ({})",
    "section-if": "bool({})",
    "data": "study.run.source == {!r}",
}
HEADING = re.compile(r"^(#+) ", re.MULTILINE)


class Conditional(ExecutePreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Any:
        self.left_out: set[int] = set()
        finished = super().preprocess(nb, resources, km)
        nb.cells = [cell for index, cell in enumerate(nb.cells) if index not in self.left_out]
        return finished

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if index not in self.left_out and not all(map(self.holds, conditions(cell))):
            self.left_out.update(governed(self.nb.cells, index))
        if index in self.left_out:
            return cell, resources
        return super().preprocess_cell(cell, resources, index)

    def holds(self, condition: str) -> bool:
        assert self.kc
        asked = self.kc.execute("", silent=True, user_expressions={"answer": condition})
        reply: Any = self.wait_for_reply(asked)
        answer = reply["content"]["user_expressions"]["answer"]
        if answer["status"] != "ok":
            raise CellExecutionError("", answer["ename"], f"{answer['evalue']}, in {condition}")
        return answer["data"]["text/plain"] == "True"


def conditions(cell: NotebookNode) -> list[str]:
    """As Python expressions."""
    tags = (tag.partition(":") for tag in cell.metadata.get("tags", []))
    return [KINDS[kind].format(expression) for kind, _, expression in tags if kind in KINDS]


def governed(cells: list[NotebookNode], index: int) -> range:
    """The cells that go if this one does. A section ends at the next heading that is as high."""
    if not any(tag.startswith("section-if:") for tag in cells[index].metadata.get("tags", [])):
        return range(index, index + 1)
    if not (heading := HEADING.match(cells[index].source)):
        raise ValueError(f"A section must open with a heading:\n{cells[index].source}")
    for end, cell in enumerate(cells[index + 1 :], start=index + 1):
        levels = map(len, HEADING.findall(cell.source))
        if cell.cell_type == "markdown" and any(level <= len(heading[1]) for level in levels):
            return range(index, end)
    return range(index, len(cells))
