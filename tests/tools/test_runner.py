"""The runner, on two tiny notebooks in place of the study's."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from filelock import FileLock
from samples import made_up_reviews
from typer.testing import CliRunner

from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import checksum
from reviewkit.study.run import Run
from reviewkit.tools.cli import app
from reviewkit.tools.report import execution, runner
from reviewkit.tools.report.execution import NotebookError, execute
from reviewkit.tools.report.notebooks import Notebook

HEADING = "# %% [markdown]\n# # A title\n\n"
LESSON = """# %%
from matplotlib.figure import Figure
from reviewkit.study.display import show_figure
from reviewkit.study.run import Run
def figure(subject):
    show_figure(Figure(), Run.current().figures / f"01_{subject}.png")
figure("ratings")
"""
REPORT = """# %%
from reviewkit.study.run import Run
folder = Run.current().records / "09"
(folder / "results.csv").write_text("model,accuracy,soft_rmse,")
"""


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    sources = {"01_lesson.py": LESSON, "09_report.py": REPORT}
    for name, source in sources.items():
        (tmp_path / name).write_text(HEADING + source)
    every = [Notebook(tmp_path / name) for name in sources]
    monkeypatch.setattr(runner, "notebooks", lambda quick: every[quick:])
    return tmp_path / "01_lesson.py"


@pytest.fixture
def run(parquet, tmp_path):
    return Run.of(str(parquet(made_up_reviews())), tmp_path / "out")


def report(run, *options):
    return CliRunner().invoke(
        app, ["report", run.source, "--out", str(run.folder), "--fast", *options]
    )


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
            runner.shared_inputs(run, repr([checksum(Path(run.source)), Options()])),
        )

    for path in [lesson, words, tmp_path / "reviews.parquet"]:
        original = path.read_bytes()
        path.write_bytes(original + b"\n")
        assert not is_fresh()
        path.write_bytes(original)
        assert is_fresh()
    assert report(run, "--title", "none").stdout.count("Finished") == 2


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_failure_names_the_cell_and_leaves_the_last_good_report(lesson, run):
    assert report(run).exit_code == 0
    before = contents(run.folder)
    lesson.write_text(HEADING + "# %%\nprint('fine')\n\n# %%\n1 / 0\n")
    result = report(run, "--title", "none")
    assert result.exit_code == 1
    assert (
        result.stderr
        == "01_lesson failed in cell 3:\n\n1 / 0\n\nZeroDivisionError: division by zero\n"
    )
    assert contents(run.folder) == before


@pytest.mark.parametrize(
    "name",
    [
        "report.html",
        "results.csv",
        "model.reviewkit",
        "figures/01_ratings.png",
        "figures",
        "records",
    ],
)
def test_a_name_that_something_else_has_is_refused_before_anything_is_touched(lesson, run, name):
    (run.folder / name).parent.mkdir(parents=True)
    (run.folder / name).write_text("mine")
    result = report(run)
    assert (result.exit_code, contents(run.folder)) == (2, {name: b"mine"})
    assert f"{name} is in the way" in result.stderr


def test_a_run_never_replaces_its_input(lesson, tmp_path):
    made_up_reviews().to_csv(path := tmp_path / "results.csv")
    before = contents(tmp_path)
    assert report(Run.of(str(path), tmp_path)).exit_code == 2
    assert contents(tmp_path) == before


@pytest.mark.parametrize("has_listing", [True, False])
def test_a_run_on_other_reviews_removes_its_own_files_and_no_others(
    lesson, run, parquet, has_listing
):
    assert report(run).exit_code == 0
    if not has_listing:  # As the first releases left it.
        (run.folder / "records/written.json").unlink()
        run.stamp("table").unlink()
    mine = {"figures/01_sales.png", "records/01/notes.txt", "02_plan.html"}
    for name in mine:
        (run.folder / name).write_text("mine")
    parquet(made_up_reviews(seed=1))
    assert report(run, "--quick").exit_code == 0
    assert {name for name in contents(run.folder) if re.search("0[12]", name)} == mine

    (run.folder / "report.html").write_text("edited")
    assert "report.html is in the way" in report(run).stderr


def test_a_second_run_in_the_same_folder_is_refused(lesson, run):
    with FileLock(run.folder / ".reviewkit.lock"):
        result = report(run)
    assert result.exit_code == 2 and "Another run" in result.stderr


@pytest.mark.parametrize("fault", ["Ctrl-C", "killed worker"])
def test_a_run_that_is_stopped_ends_and_leaves_nothing_behind(lesson, run, tmp_path, fault):
    mark, scratch = tmp_path / "worker", tmp_path / "tmp"
    scratch.mkdir()
    lesson.write_text(
        f"{HEADING}# %%\nimport os, time\n"
        f"with open({str(mark)!r}, 'w') as f: f.write(f'{{os.getppid()}} {{os.getcwd()}}')\n"
        "time.sleep(600)\n"
    )
    code = "import sys, pathlib, reviewkit.tools.cli; "
    code += "from reviewkit.tools.report import runner as r; "
    code += "one = r.Notebook(pathlib.Path(sys.argv.pop())); r.notebooks = lambda _: [one]; "
    command = [sys.executable, "-c", code + "reviewkit.tools.cli.app()", "report", run.source]
    command += ["--out", run.folder, lesson]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as process:
        while not (mark.exists() and mark.read_text()):
            assert process.poll() is None
            time.sleep(0.1)
        worker, kernels_folder = mark.read_text().split(" ", 1)
        if fault == "Ctrl-C":
            process.send_signal(signal.SIGTERM)  # A shell's background jobs ignore SIGINT.
        else:
            psutil.Process(int(worker)).kill()
        assert process.wait(60) == (130 if fault == "Ctrl-C" else 1)
    assert set(contents(run.folder)) <= {".reviewkit.lock"}
    assert not Path(kernels_folder).exists() and not list(scratch.iterdir())


def test_a_long_temporary_folder_is_no_hindrance(lesson, run, tmp_path, monkeypatch):
    (folder := tmp_path / ("long" * 40)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    lesson.write_text("# %%\nprint(1 + 1)\n")
    execute(node := Notebook(lesson).read(), "01_lesson", run)
    assert node.cells[0].outputs[0].text == "2\n"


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
