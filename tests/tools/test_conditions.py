import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from reviewkit.study.run import Run
from reviewkit.tools.report.execution import NotebookError, execute, governed


def tagged(*tags):
    return {"tags": list(tags)}


def test_a_cell_stays_only_if_its_conditions_hold_when_its_turn_comes(tmp_path):
    cells = [
        new_code_cell("votes = None"),
        new_code_cell("1 / 0", metadata=tagged("if:votes", "if:votes.total")),
        new_markdown_cell("No votes.", metadata=tagged("unless:votes", "default-data")),
        new_code_cell("votes = [3]"),
        new_markdown_cell("Still none.", metadata=tagged("unless:votes")),
        new_markdown_cell("One.", metadata=tagged("if:len(votes) == 1")),
    ]
    execute(node := new_notebook(cells=cells), "08", Run("", tmp_path))
    assert [cell.source for cell in node.cells] == [
        "votes = None",
        "No votes.",
        "votes = [3]",
        "One.",
    ]


def test_a_heading_takes_its_whole_section_with_it(tmp_path):
    cells = [
        new_code_cell("from types import SimpleNamespace as S; study = S(run=S(source='books'))"),
        new_markdown_cell("## Votes", metadata=tagged("section-if:False")),
        new_code_cell("# A comment, and no heading.\n1 / 0"),
        new_markdown_cell("### Shares", metadata=tagged("section-if:1 / 0")),
        new_markdown_cell("## Limits", metadata=tagged("section-if:True")),
        new_markdown_cell("On books.", metadata=tagged("data:books")),
        new_markdown_cell("On films.", metadata=tagged("data:films")),
        new_markdown_cell("### Last", metadata=tagged("section-if:False")),
        new_code_cell("1 / 0"),
    ]
    execute(node := new_notebook(cells=cells), "08", Run("", tmp_path))
    assert [cell.source for cell in node.cells[1:]] == ["## Limits", "On books."]


def test_a_section_without_a_heading_is_refused():
    with pytest.raises(ValueError, match="must open with a heading"):
        governed([new_markdown_cell("Votes.", metadata=tagged("section-if:votes"))], 0)


def test_a_misspelt_condition_fails_the_notebook_and_does_not_hide_the_cell(tmp_path):
    node = new_notebook(cells=[new_markdown_cell("Votes.", metadata=tagged("if:vots"))])
    with pytest.raises(NotebookError, match=r"NameError.*vots"):
        execute(node, "08", Run("", tmp_path))
