"""The runner, on two tiny notebooks in place of the study's."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from dead_links import dead_links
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
# They import nothing of the package, so a kernel is ready in a fraction of a second.
FOLDER = """# %%
import json, os, pathlib, time
folder = pathlib.Path(json.loads(os.environ["REVIEWKIT_RUN"])["folder"])
"""
LESSON = f"""{FOLDER}from IPython.display import Image
def figure(subject):
    (folder / "figures" / f"01_{{subject}}.png").write_bytes(png := b"a picture")
    display(Image(png, format="png"))
figure("ratings")
"""
REPORT = FOLDER + '(folder / "records/09/results.csv").write_text("model,accuracy,soft_rmse,")\n'


@pytest.fixture
def study_of(tmp_path, monkeypatch, trained):
    """Put these sources in place of the study's notebooks. The model is trained only once."""

    def install(sources):
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(HEADING + source)
        every = [Notebook(tmp_path / f"{name}.py") for name in sources]
        monkeypatch.setattr(runner, "notebooks", lambda quick: every[quick:])

    monkeypatch.setattr("reviewkit.predictor.train.rating_part", lambda *_: None)
    monkeypatch.setattr("reviewkit.predictor.train.tested", lambda *_: trained)
    return install


@pytest.fixture
def lesson(study_of, tmp_path):
    study_of({"01_lesson": LESSON, "09_report": REPORT})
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


def test_a_run_on_other_reviews_removes_its_own_files_and_no_others(lesson, run, parquet):
    assert report(run).exit_code == 0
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


def test_a_run_that_is_stopped_ends_and_leaves_nothing_behind(lesson, run, tmp_path):
    mark, scratch = tmp_path / "kernel", tmp_path / "tmp"
    scratch.mkdir()
    lesson.write_text(
        f"{HEADING}{FOLDER}"
        f"pathlib.Path({str(mark)!r}).write_text(f'{{os.getpid()}} {{os.getcwd()}}')\n"
        "time.sleep(600)\n"
    )
    code = "import sys, pathlib, reviewkit.tools.cli; "
    code += "from reviewkit.tools.report import runner as r; "
    code += "one = r.Notebook(pathlib.Path(sys.argv.pop())); r.notebooks = lambda _: [one]; "
    command = [sys.executable, "-c", code + "reviewkit.tools.cli.app()", "report", run.source]
    command += ["--out", run.folder, "--fast", "--only", "01", lesson]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as process:
        while not (mark.exists() and mark.read_text()):
            assert process.poll() is None
            time.sleep(0.1)
        kernel, kernels_folder = mark.read_text().split(" ", 1)
        process.send_signal(signal.SIGTERM)  # A shell's background jobs ignore SIGINT.
        assert process.wait(60) == 130
    assert set(contents(run.folder)) <= {".reviewkit.lock"} and not psutil.pid_exists(int(kernel))
    assert not Path(kernels_folder).exists() and not list(scratch.iterdir())


def test_a_kernel_that_dies_stops_the_others(study_of, run, monkeypatch):
    monkeypatch.setattr(runner, "kernels_at_once", lambda _: 2)
    waits, dies = FOLDER + "time.sleep(600)", FOLDER + "os._exit(1)"
    study_of({"01_dies": dies, "02_waits": waits, "09_report": REPORT})
    before = psutil.Process().children()
    result = report(run)
    assert result.exit_code == 1 and re.search("(?s)^01_dies.*memory ran out", result.stderr)
    assert set(psutil.Process().children()) <= set(before)


def test_the_longest_notebook_starts_first_and_the_report_reads_the_brief(
    study_of, run, monkeypatch
):
    monkeypatch.setattr(runner, "kernels_at_once", lambda _: 1)
    study_of({"01_a": "", "03_b": "", "07_c": "", "09_report": REPORT, "11_d": ""})
    finished = re.findall(r"Finished (\d\d)", report(run, "--only", "09").stdout)
    assert finished == ["07", "11", "03", "01", "09"]


@pytest.mark.parametrize(
    ("cores", "free_gb", "limit", "characters", "kernels"),
    [
        (8, 64, "max", 7e6, 8),
        (1, 64, "max", 7e6, 1),
        (8, 3.5, "max", 7e6, 3),
        (8, 20, "max", 2e8, 2),
        (8, 64, "500000000", 7e6, 1),
    ],
)
def test_as_many_kernels_run_as_the_cores_and_the_memory_allow(
    tmp_path, monkeypatch, cores, free_gb, limit, characters, kernels
):
    (path := tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr(execution, "LIMIT_FILES", [path, tmp_path / "missing"])
    monkeypatch.setattr("joblib.cpu_count", lambda: cores)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free_gb * 1e9))
    assert execution.kernels_at_once(characters) == kernels


def test_no_link_is_dead_after_one_notebook_or_all_or_a_quick_run(study_of, run):
    links = "# %% [markdown]\n# [one](01_lesson.ipynb) [report](09_report.ipynb)\n\n"
    study_of({"01_lesson": links + LESSON, "09_report": links + REPORT})
    for options, pages, linked in [(["--only", "01"], 1, 0), ([], 2, 1), (["--quick"], 1, 0)]:
        result = report(run, *options)
        assert (result.stdout.count("Finished"), dead_links(run.folder)) == (1, [])
        found = sorted(run.folder.glob("*.html"))
        other = "report.html" if found[0].name[0] == "0" else "01_lesson.html"
        assert (len(found), other in found[0].read_text()) == (pages, linked)


def test_the_slow_parser_of_addresses_is_not_loaded():
    code = "import sys, reviewkit.tools.demo.launch; sys.exit(bool(sys.modules['rfc3987_syntax']))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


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


def test_a_report_does_not_take_a_briefs_folder(lesson, run):
    command = ["brief", run.source, "--out", str(run.folder), "--fast"]
    assert CliRunner().invoke(app, command).exit_code == 0
    before = contents(run.folder)
    result = report(run)
    assert (result.exit_code, contents(run.folder)) == (2, before)
    assert "holds a brief" in result.stderr


def test_the_demo_leaves_a_report_and_its_model_alone(lesson, run, parquet):
    assert report(run).exit_code == 0
    before, fast = contents(run.folder), replace(run, fast=True)
    assert runner.ready_for_demo(fast, Options()) == fast
    parquet(made_up_reviews(seed=1))
    assert runner.ready_for_demo(fast, Options()).model == run.folder / "demo/model.reviewkit"
    assert before.items() <= contents(run.folder).items()


def test_a_fast_demo_uses_the_runs_own_model(lesson, run):
    assert report(run).exit_code == 0
    inputs = runner.shared_inputs(run, repr([checksum(Path(run.source)), Options()]))
    run.stamp("model").write_text(runner.model_stamp(run, inputs))  # As after a default run.
    before = contents(run.folder)
    assert runner.ready_for_demo(replace(run, fast=True), Options()).model == run.model
    assert contents(run.folder) == before
