"""The tracked files agree with each other."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import jupytext
import nbformat
import pandas as pd
import pytest
import yaml
from packaging.requirements import Requirement
from samples import made_up_reviews

from reviewkit.data import votes
from reviewkit.findings import changes, products
from reviewkit.findings.show_first import CROWD, PRIOR_VOTES
from reviewkit.findings.themes import complaints, finding, likeness, matching
from reviewkit.findings.timeline import MOST_CUTS
from reviewkit.predictor import ranges
from reviewkit.predictor.encoder import tokens
from reviewkit.predictor.file import save_model
from reviewkit.predictor.ranges import UNLIKELY
from reviewkit.predictor.stack import members
from reviewkit.study.display import DIFFERS, recorded
from reviewkit.text.privacy import FEWEST_SHARING
from reviewkit.tools.report.definitions import DEFINITION_TAG
from reviewkit.tools.report.execution import conditions, governed
from reviewkit.tools.report.notebooks import DEMO, appendix, notebooks
from reviewkit.tools.report.pages import body
from scripts.check_quality import shortfalls
from scripts.publish import BOOKS_NOTEBOOK, mirror
from scripts.report_markdown import report_markdown

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
LISTED = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]
WANTED = list(map(Requirement, LISTED))
EVERY_NOTEBOOK = [*notebooks(), DEMO, *appendix()]
NUMBERED = {notebook.number: notebook for notebook in notebooks()}


def cells(node):
    return [(cell.cell_type, cell.source, cell.metadata.get("tags")) for cell in node.cells]


def as_run(source, committed):
    """The source's cells, without the conditional ones that the committed run left out."""
    conditional = [index for index, cell in enumerate(source.cells) if conditions(cell)]
    optional = {each for index in conditional for each in governed(source.cells, index)}
    kept = cells(committed)
    return [
        cell for index, cell in enumerate(cells(source)) if cell in kept or index not in optional
    ]


@pytest.mark.parametrize("notebook", notebooks(), ids=lambda notebook: notebook.name)
def test_a_committed_notebook_equals_its_source_and_has_outputs_and_figures(notebook):
    path = ROOT / "notebooks" / f"{notebook.name}.ipynb"
    committed = nbformat.read(path, as_version=4)
    assert cells(committed) == as_run(notebook.read(), committed), "Run make publish."
    code = [cell for cell in committed.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    assert DIFFERS not in str([cell.outputs for cell in code])
    assert {output.output_type for cell in code for output in cell.outputs} == {"display_data"}
    assert {image["src"][:5] for image in body(committed, notebook).select("img")} == {"data:"}


@pytest.mark.parametrize("notebook", appendix(), ids=lambda notebook: notebook.name)
def test_a_committed_appendix_notebook_equals_its_source_and_has_outputs(notebook):
    committed = nbformat.read(ROOT / "notebooks/appendix" / f"{notebook.name}.ipynb", as_version=4)
    assert cells(committed) == cells(notebook.read()), "Run make publish-appendix."
    outputs = [output for cell in committed.cells for output in cell.get("outputs", [])]
    assert {output.output_type for output in outputs} == {"display_data"}
    assert not any("widget" in kind for each in outputs for kind in each.data), "A progress bar."


def test_the_notebook_on_novels_equals_its_source_and_shows_the_percentage_task():
    committed = nbformat.read(BOOKS_NOTEBOOK, as_version=4)
    [source] = [each.read(commentary=False) for each in notebooks() if each.number == "08"]
    assert cells(committed) == as_run(source, committed), "Run make publish-books."
    assert "Here we predict the helpful share" in str([c.get("outputs") for c in committed.cells])


def test_the_notebook_on_novels_quotes_no_review():
    """Each word of its outputs is one of its own code's, or of the package's labels."""
    committed = nbformat.read(BOOKS_NOTEBOOK, as_version=4)
    code = [cell.source for cell in committed.cells if cell.cell_type == "code"]
    code += [path.read_text("utf-8") for path in ROOT.glob("reviewkit/**/*.py")]
    code += [(ROOT / "data/benchmarks/helpfulness.csv").read_text("utf-8")]
    shown = [
        output.data["text/plain"]
        for cell in committed.cells
        for output in cell.get("outputs", [])
        if "image/png" not in output.data
    ]
    ours, words = (set(re.findall("[a-z]+", " ".join(texts).lower())) for texts in (code, shown))
    assert len(words) > 50 and words - ours == set()


def test_publishing_the_default_notebooks_keeps_the_one_on_novels(tmp_path, monkeypatch):
    (target := tmp_path / "notebooks").mkdir()
    monkeypatch.setattr("scripts.publish.BOOKS_NOTEBOOK", books := target / BOOKS_NOTEBOOK.name)
    books.touch()
    (target / "08_renamed.ipynb").touch()
    mirror(tmp_path / "run", target, "*.ipynb")
    assert list(target.iterdir()) == [books]


def test_the_markdown_report_is_the_committed_one_and_is_short_and_its_links_lead_somewhere():
    report = (ROOT / "REPORT.md").read_text("utf-8")
    committed = nbformat.read(ROOT / "notebooks/09_evaluation_report.ipynb", as_version=4)
    assert report == report_markdown(committed, ROOT / "figures"), "Run make publish."
    assert len(report.replace("|", " ").split()) <= 2000 and "```" not in report
    links = re.findall(r"\]\(([^)#]+)", report)
    assert len(links) > 4 and [link for link in links if not (ROOT / link).exists()] == []


def test_a_review_stays_text_in_the_markdown_report(tmp_path):
    html = "<p><strong>Rated 1:</strong> *a* [b](c) &lt;i&gt;\n# $5|</p>"
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    node = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("x", outputs=[output])])
    first = report_markdown(node, tmp_path).splitlines()[0]
    assert first == r"**Rated 1:** \*a\* \[b\](c) \<i\> \# \$5\|"


def test_only_the_known_public_corpus_can_be_published(parquet):
    path = parquet(made_up_reviews(), "metacritic.parquet")
    command = [sys.executable, "-m", "scripts.publish", "corpora", path.parent]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 1
    assert "is not the corpus" in result.stderr


@pytest.fixture
def examples(trained, parquet, tmp_path, monkeypatch):
    """The Python in docs/models.md, in a folder with the files that it names."""
    monkeypatch.chdir(tmp_path)
    save_model(trained, Path("build/clothing/model.reviewkit"))
    page = (ROOT / "docs/models.md").read_text(encoding="utf-8")
    page = page.replace('"clothing"', repr(str(parquet(made_up_reviews()))))
    return re.findall(r"```python\n(.*?)```", page, re.S)


def test_the_examples_in_the_docs_run(examples, capsys):
    saved, _, estimators = examples
    exec(saved, names := {})
    assert names["scores"]["expected_rating"].round().fillna(0).tolist()[::2] in ([4, 0], [5, 0])
    exec(estimators, {})
    assert "This model predicts the helpful share" in capsys.readouterr().out


def test_the_dask_example_gives_the_same_scores(examples, trained, parquet):
    distributed = pytest.importorskip("dask.distributed")
    rows = made_up_reviews(90, seed=3)
    rows.loc[5, "text"] = None
    for part in range(3):
        parquet(rows[30 * part : 30 * part + 30], f"reviews/{part}.parquet")
    with distributed.Client(n_workers=2, threads_per_worker=1, dashboard_address=None):
        exec(examples[1], {})
    pd.testing.assert_frame_equal(
        pd.read_parquet("scores"),
        trained.predict(rows["text"]),
        check_names=False,
        check_index_type=False,
    )


def test_the_committed_demo_equals_its_source_and_shows_a_worked_example():
    committed = nbformat.read(ROOT / "notebooks" / f"{DEMO.name}.ipynb", as_version=4)
    assert cells(committed) == cells(DEMO.read()), "Run make publish."
    assert "review-card" in str([cell.get("outputs") for cell in committed.cells])


def test_the_lock_file_satisfies_pyproject():
    pins = re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.M)
    for wanted in WANTED:
        versions = [version for name, version in pins if name == wanted.name.lower()]
        assert versions and all(v in wanted.specifier for v in versions), (
            f"{wanted}: run make lock."
        )


def test_the_conda_environment_lists_what_pyproject_does():
    _python, *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    listed = {line.replace("-base", "").replace("_", "-") for line in conda + pip["pip"]} - {"-e ."}
    assert listed == {wanted.lower() for wanted in LISTED}


@pytest.mark.parametrize("data", ['it\'s a "$(shell touch x)" `file`;.parquet', "-x", "a#b=c"])
def test_make_hands_data_over_untouched_and_publishes_nothing(tmp_path, data):
    shutil.copy(ROOT / "Makefile", tmp_path)
    command = ["make", "-s", f"DATA={data}", "INSTALLED=", "PY=printf '%s\\n'"]
    environment = {"PATH": os.environ["PATH"]}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.stdout.splitlines() == ["-m", "reviewkit", "report", "--", data]
    assert [path.name for path in tmp_path.iterdir()] == ["Makefile"]


def test_make_hands_over_options_from_its_command_line_only(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    column = "it's a $(shell touch x) #1"
    command = ["make", "-s", "inspect", f"TEXT={column}", "INSTALLED=", "PY=env; true"]
    environment = {"PATH": os.environ["PATH"], "TITLE": "my terminal"}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert re.findall("^REVIEWKIT_.*", result.stdout, re.M) == [f"REVIEWKIT_TEXT={column}"]
    assert [path.name for path in tmp_path.iterdir()] == ["Makefile"]


@pytest.mark.parametrize("notebook", EVERY_NOTEBOOK, ids=lambda each: each.name)
def test_a_notebook_opens_with_a_sentence_and_has_few_imports(notebook):
    written = jupytext.read(notebook.source, fmt="py:percent").cells
    assert written[0].cell_type == "markdown" and written[0].source.rstrip().endswith(".")
    own = [cell.source for cell in written if DEFINITION_TAG not in cell.metadata.get("tags", [])]
    assert len(re.findall(r"^ *(?:from|import) reviewkit", "\n".join(own), re.M)) <= 6


def test_a_source_uses_no_name_that_only_the_builder_would_give_it():
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--ignore-noqa", "--no-cache"]
    command += ["--select", "F821", *(notebook.source for notebook in EVERY_NOTEBOOK)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("notebook", EVERY_NOTEBOOK, ids=lambda each: each.name)
def test_no_line_of_a_sentence_is_taken_for_an_item_of_a_list(notebook):
    item = re.compile(r"^(?:\d+[.)]|[-+*]) .*", re.M)
    texts = [cell.source for cell in notebook.read().cells if cell.cell_type == "markdown"]
    paragraphs = [each for each in "\n\n".join(texts).split("\n\n") if not item.match(each)]
    assert item.findall("\n".join(paragraphs)) == []


def prose(number):
    texts = [cell.source for cell in NUMBERED[number].read().cells if cell.cell_type == "markdown"]
    return " ".join(" ".join(texts).split())


@pytest.mark.parametrize("number", sorted(NUMBERED.keys() - {"09"}))
def test_a_lesson_says_once_how_to_change_it(number):
    link = f"[its notebook]({NUMBERED[number].name}.ipynb?download) with `.venv/bin/jupyter lab`"
    assert prose(number).count(link) == 1


WORDS = dict(enumerate(["none", "one", "two", "three", "four", "five", "six"]))


@pytest.mark.parametrize(
    ("number", "words"),
    [
        ("04", f"that {WORDS[FEWEST_SHARING]} reviews or more share"),
        ("06", f"first {tokens.FIRST} and the last {tokens.LAST}"),
        ("07", f"at least {WORDS[FEWEST_SHARING]} reviews share"),
        ("07", f"We add {members.SMOOTHING} to both counts"),
        ("07", f"until they hold {ranges.LEAST_SHARE:.0%} of it"),
        ("07", f"less than a {UNLIKELY:.0%} chance"),
        ("08", f"{{n + {votes.HALF_WEIGHT}}}"),
        ("11", f"one under {complaints.COMPLAINT} is"),
        ("11", f"{WORDS[round(10 * likeness.WORDS_SHARE)]} tenths of it"),
        ("11", f"{matching.LIKELY} for a harsh complaint, and up to {matching.SURE}"),
        ("11", f"we keep up to {finding.MOST_THEMES}."),
        ("11", f"needs {WORDS[products.FEWEST_MENTIONS]} reviews with the theme"),
        ("11", f"with {changes.FEWEST_DATED} dated reviews, we try up to {MOST_CUTS} cuts"),
        ("11", f"{{{PRIOR_VOTES} + n}} + {CROWD} "),
    ],
)
def test_a_lesson_quotes_the_packages_constants(number, words):
    assert words in prose(number)


@pytest.mark.parametrize(
    ("number", "comment", "output"),
    [
        ("03", "five stars 11.3 and three stars only 7.9", r"\+ poor \S+ \S+ -7.9 \S+ -11.3"),
        ("04", "only twice the steps of full descent", r"full \d+ 3\d \S+ mini-batch \d+ [67]\d "),
        ("05", 'first word that matters is "return"', r"gain HAPPINESS \d+ [5-9]\d\.\d% return "),
        ("06", '"terrible" and "amazing" fit', r"terrible (\w+, )*amazing"),
        (
            "06",
            "Four of these six",
            r"words ([a-z]+: \w+ [123] ){4}good: bad \d\d+ love: hate \d\d",
        ),
        ("07", "Half the reviews can be handled at nearly nine", r" 70% (4[6-9]|5[0-4])% 8[7-9]% "),
        ("07", "over four in five of them, and more than half", r"above 25% 8\d\.\d% [56]\d\.\d%"),
        ("08", "a third of its lists have none", r"predicted helpfulness \S+ \([^)]+\) 3[0-7]\."),
        ("08", "Nearly half of these reviews have no vote", r"commonest band 4[5-9]\."),
    ],
)
def test_a_comment_on_the_default_data_agrees_with_the_committed_output(number, comment, output):
    committed = nbformat.read(ROOT / NUMBERED[number].executed, as_version=4)
    shown = [
        each.data["text/plain"] for cell in committed.cells for each in cell.get("outputs", [])
    ]
    assert comment in prose(number) and re.search(output, " ".join(" ".join(shown).split()))


def test_what_the_lessons_say_of_recorded_tables_is_true():
    assert "makes no clear difference to helpfulness" in prose("06")
    changed = recorded("encoders.helpfulness").loc["Mean of the two"].filter(like="change")
    assert changed.str.contains(r"\(-\S+ to \+").all()

    assert "except on the single sentences of sst5, and negation helps everywhere" in prose("07")
    parts = recorded("ratings.parts")
    largest = parts.map(lambda rise: float(rise.rstrip("*"))).idxmax()
    assert largest.index[largest != "phrases"].tolist() == ["sst5"]
    assert parts.loc["negation"].str.fullmatch(r"\+.*\*").all()


def test_a_run_that_is_clearly_worse_than_the_published_one_is_caught():
    published = pd.read_csv(ROOT / "data/results.csv", index_col="model")
    assert shortfalls(published, published) == []
    assert len(shortfalls(published.eval("accuracy = accuracy - 0.02"), published)) == 1
    assert len(shortfalls(published.eval("soft_rmse = soft_rmse + 0.02"), published)) == 1
    assert len(shortfalls(published[~published["chosen"]], published)) == 1
