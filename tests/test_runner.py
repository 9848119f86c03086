"""The runner, on two tiny notebooks in place of the study's."""

import json
import sys
from pathlib import Path

import pytest
from samples import made_up_reviews
from typer.testing import CliRunner

from reviewkit.cli import app
from reviewkit.data.options import Options
from reviewkit.data.sources import checksum
from reviewkit.report import execution, runner
from reviewkit.report.execution import NotebookError, execute
from reviewkit.report.notebooks import Notebook
from reviewkit.run import Run

HEADING = "# %% [markdown]\n# # A title\n\n"
REPORT = """# %%
from reviewkit.run import Run
folder = Run.current().records / "09"
folder.mkdir(parents=True)
(folder / "results.csv").write_text("model")
"""


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    sources = {"01_lesson.py": "# %%\n1 + 1\n", "09_report.py": REPORT}
    for name, source in sources.items():
        (tmp_path / name).write_text(HEADING + source)
    monkeypatch.setattr(runner, "notebooks", lambda _: [Notebook(tmp_path / n) for n in sources])
    return tmp_path / "01_lesson.py"


@pytest.fixture
def run(parquet, tmp_path):
    return Run.of(str(parquet(made_up_reviews())), tmp_path / "out")


def report(run, *options):
    return CliRunner().invoke(app, ["report", run.source, "--out", str(run.folder), *options])


def test_a_second_run_does_nothing_and_any_change_makes_it_stale(
    lesson, run, parquet, tmp_path, monkeypatch
):
    words = tmp_path / "package" / "stop_words.txt"
    words.parent.mkdir()
    words.write_text("the")
    monkeypatch.setattr(runner, "PACKAGE", words.parent)
    assert report(run).stdout.count("Finished") == 2
    assert report(run).stdout.startswith("Up to date")

    def is_fresh():
        return runner.is_fresh(
            Notebook(lesson),
            run,
            runner.shared_inputs(run, [checksum(Path(run.source)), Options()]),
        )

    for path in [lesson, words, tmp_path / "reviews.parquet"]:
        original = path.read_bytes()
        path.write_bytes(original + b"\n")
        assert not is_fresh()
        path.write_bytes(original)
        assert is_fresh()
    assert report(run, "--title", "none").stdout.count("Finished") == 2


def test_a_failure_names_the_cell_and_leaves_nothing_that_looks_finished(lesson, run):
    assert report(run).exit_code == 0
    lesson.write_text(HEADING + "# %%\nprint('fine')\n\n# %%\n1 / 0\n")
    result = report(run)
    assert result.exit_code == 1
    assert (
        result.stderr
        == "01_lesson failed in cell 3:\n\n1 / 0\n\nZeroDivisionError: division by zero\n"
    )
    assert {path.parent for path in run.folder.rglob("*") if path.is_file()} == {
        run.table,
        run.folder,
        run.records / "model",
    }
    assert [path for path in run.folder.iterdir() if path.is_file()] == [run.model]


def test_a_refusal_is_one_line_with_status_2_before_anything_is_written(lesson, run, parquet):
    parquet(made_up_reviews(5))
    result = report(run)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "has 5 reviews" in result.stderr
    assert not run.folder.exists()


def test_a_run_will_not_write_over_the_tracked_notebooks(lesson, run):
    (run.folder / "notebooks" / "source").mkdir(parents=True)
    assert report(run).exit_code == 2


def test_the_kernel_is_this_interpreter_whatever_the_user_has(lesson, run, tmp_path, monkeypatch):
    spec = tmp_path / "jupyter" / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["false"], "display_name": "other", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    lesson.write_text("# %%\nimport sys, warnings\nwarnings.warn('private')\nprint(sys.prefix)\n")
    node = Notebook(lesson).read()
    execute(node, "01_lesson", run)
    assert [output.text for output in node.cells[0].outputs] == [f"{sys.prefix}\n"]


@pytest.mark.parametrize(
    ("code", "limit", "cause"),
    [("time.sleep(60)", 1, "past its limit"), ("os._exit(1)", 60, "kernel died")],
)
def test_a_cell_that_hangs_or_dies_is_named(lesson, run, monkeypatch, code, limit, cause):
    monkeypatch.setattr(execution, "CELL_SECONDS", limit)
    lesson.write_text(f"# %%\nimport os, time\n{code}\n")
    with pytest.raises(NotebookError, match=f"(?s)cell 1.*{cause}"):
        execute(Notebook(lesson).read(), "01_lesson", run)
