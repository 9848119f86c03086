"""Every notebook, run as a user runs it, on small samples of different shapes."""

import re
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from dead_links import dead_links
from samples import made_up_reviews

from reviewkit import load_model
from reviewkit.data.progress import LINE
from reviewkit.study.display import DIFFERS, check
from reviewkit.tools.report.notebooks import COMMENTARY_TAG, notebooks

HOSTILE = "<script>alert(1)</script> **bold** $x^2$ [a](b)"


def everything():
    """Every column, a few copies, a product that all love, and text that looks like code."""
    rows = made_up_reviews(500)
    rows["text"] = f"{HOSTILE} jo@example.com 555-0123 " + rows["text"]
    rows["release_year"] = 2020 + rows["product"].str[-1].astype(int) // 3
    loved = rows["product"].isin(["item 1"]) | (rows.index % 12 == 0)
    rows.loc[loved, ["product", "rating", "release_year"]] = ["item 1", 5, 2020]
    rows.loc[loved, "text"] += " Zorbo"
    rows.loc[[20, 21], "text"] += " Zebulon" * 300
    return pd.concat([rows, rows[:7]])


def bare():
    """Half stars, one of them given once; texts of only stop words; and no other column."""
    rows = made_up_reviews(300, scale=[1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5])[["text", "rating"]]
    words, random = ["the", "and", "it", "is", "a", "of", "to"], np.random.default_rng(0)
    rows["text"] = [" ".join(random.choice(words, int(2 + 2 * r))) for r in rows["rating"]]
    return rows.assign(rating=[0.5, *rows["rating"][1:]])


def noise():
    """One product in Hindi: two ratings that ignore the text, and helpful votes without totals."""
    rows = made_up_reviews(300, scale=[0, 1]).drop(columns=["total_votes", "title"])
    words, random = (
        [
            "बहुत",
            "अच्छा",
            "खराब",
            "फोन",
            "नहीं",
            "है",
            "बैटरी",
            "ठीक",
        ],
        np.random.default_rng(0),
    )
    return rows.assign(text=[" ".join(random.choice(words, 9)) for _ in rows.index], product="jug")


def emoji():
    rows = made_up_reviews(200)
    return rows.assign(text=["😍" * rating + "😞" * (5 - rating) for rating in rows["rating"]])


@pytest.fixture(scope="module")
def runs(tmp_path_factory, bert):
    folders, frozen = {}, ["--encoder", bert, "--minutes", "0"]
    options = {everything: frozen, bare: ["--fast"], noise: [], emoji: ["--quick", *frozen]}
    for sample in (everything, bare, noise, emoji):
        folder = tmp_path_factory.mktemp(sample.__name__)
        path = folder / "my 'own' <b>$reviews.csv"
        sample().to_csv(path)
        command = [sys.executable, "-m", "reviewkit", "report", path, "--out", folder / "a report"]
        result = subprocess.run(command + options[sample], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        lines = result.stderr.splitlines(keepends=True)  # A busy machine also tells its progress.
        said = "".join(line for line in lines if not LINE.fullmatch(line.strip()))
        if sample is noise:  # The hub is out of reach.
            assert re.fullmatch(".*multilingual.*\n.*stacked model alone.*\n", said)
        else:
            assert said == ""
        folders[sample.__name__] = folder / "a report"
    return folders


def page(folder, name="report.html"):
    return BeautifulSoup((folder / name).read_text(encoding="utf-8"), "html.parser")


def test_the_report_opens_with_the_chosen_model_and_its_score(runs):
    results = pd.read_csv(runs["everything"] / "results.csv", index_col="model")
    [winner] = results.index[results["chosen"]]
    opening = page(runs["everything"]).select_one(".output p").text
    assert opening.startswith(f"Use “{winner}”.")
    assert len(page(runs["everything"]).main.text.split()) <= 2000
    assert f"{results.loc[winner, 'accuracy']:.1%}" in opening
    assert results.loc[winner, "accuracy_low"] > results.loc["Majority class", "accuracy"]
    assert {
        "Naive Bayes",
        "Logistic regression (RMLR)",
        "Gradient boosting",
        "Neural network",
    } < set(results.index)


def test_with_nothing_to_learn_the_report_recommends_nothing(runs):
    assert page(runs["noise"]).select_one(".output p").text.startswith("Use none")


def test_a_tree_is_caught_learning_a_products_name(runs):
    assert "to a product: “zorbo”." in page(runs["everything"], "05_trees_and_ensembles.html").text


@pytest.mark.parametrize("sample", ["everything", "bare", "noise"])
def test_the_packages_own_code_passes_the_lessons_checks(runs, sample):
    checked = [each for each in notebooks() if "\ncheck(" in each.source.read_text("utf-8")]
    assert [each.number for each in checked] == ["03", "04", "05", "06", "11"]
    assert [each.name for each in checked if DIFFERS in page(runs[sample], each.page).text] == []


def test_a_check_that_fails_says_so_and_does_not_stop(capsys):
    check(False, "The two agree.", "It gives other probabilities.")
    said = capsys.readouterr().out
    assert f"{DIFFERS} It gives other probabilities." in said and "agree" not in said


def test_the_small_stack_is_close_to_the_packages(runs):
    text = page(runs["everything"], "07_stacked_model.html").text
    gaps = re.search(r"is ([\d.]+) from our small stack's, and ([\d.]+) from", text)
    assert float(gaps[1]) < float(gaps[2]) / 5


def test_the_worked_review_keeps_its_columns_on_a_phone(runs):
    tables = page(runs["everything"], "03_naive_bayes.html").select("table")
    [worked] = [table for table in tables if "log prior" in table.text]
    assert "wide" not in worked.get("class", [])


def test_a_run_leaves_the_model_that_it_reports(runs):
    for folder in runs.values():
        reported = pd.read_csv(folder / "results.csv", index_col="model")["accuracy"]
        saved = load_model(folder / "model.reviewkit")
        assert f"“{saved.name}”" in page(folder).select_one(".output p").text
        accuracy = saved.held_out["rating"]["model"]["accuracy"][0]
        assert accuracy == pytest.approx(reported[saved.name], abs=1e-6)


def test_no_word_list_shows_a_word_of_one_or_two_reviews(runs):
    for notebook in notebooks()[:6]:  # The later ones quote whole reviews, and say so.
        assert "zebulon" not in page(runs["everything"], notebook.page).text


def test_no_page_quotes_contact_details(runs):
    for path in runs["everything"].rglob("*.html"):
        text = page(path.parent, path.name).text
        assert "jo@example.com" not in text and "555-0123" not in text, path.name
    assert "[hidden]" in page(runs["everything"]).text


def test_the_model_file_and_the_report_give_one_verdict_on_helpfulness(runs):
    for name in ["everything", "noise", "emoji"]:
        verdict = load_model(runs[name] / "model.reviewkit").held_out["helpfulness_summary"]
        assert verdict in page(runs[name]).text


def test_copies_are_counted(runs):
    assert "Repeated reviews removed: 7." in page(runs["everything"]).text


def test_what_the_data_lacks_is_said(runs):
    text = page(runs["bare"]).text
    for sentence in ["has no votes", "no title", "names no products", "scale is 0.5 to 5"]:
        assert sentence in text


def test_votes_without_totals_are_never_called_a_share(runs):
    assert "helpful share" in page(runs["everything"]).text
    assert "helpful share" not in page(runs["noise"]).text
    assert "number of helpful votes" in page(runs["noise"]).text


def test_the_report_says_when_helpfulness_cannot_be_predicted(runs):
    assert "does not beat a constant" in page(runs["noise"]).text


def test_another_language_is_noticed_and_its_words_are_shown_as_typed(runs):
    assert "are for English" in page(runs["noise"]).main.text.partition("how sure are we?")[0]
    assert "Language." not in page(runs["everything"]).text
    assert "बैटरी" in page(runs["noise"], "01_eda_and_word_clouds.html").text


def test_a_quick_run_has_the_answer_and_no_lessons(runs):
    folder = runs["emoji"]
    assert {path.name[:2] for path in folder.glob("*.html")} == {"01", "re"}
    assert page(folder).select_one(".output p").text.startswith("Use “Stack + frozen encoder”.")
    assert "We predict the helpful share" in page(folder).text
    assert "did not look for themes" in page(folder).text
    assert "a quick version of" in page(folder).select_one(".output p").text
    assert "the encoder read fewer training reviews" in page(folder).text
    assert "gave the best probabilities" not in page(folder).text
    assert pd.read_csv(folder / "results.csv")["model"].sort_values().tolist() == [
        "Majority class",
        "Stack + frozen encoder",
        "Stacked model",
    ]


def test_reviews_appear_as_typed(runs):
    assert any(HOSTILE in quote.text for quote in page(runs["everything"]).select(".output p"))


def test_notebook_08_quotes_no_review_and_names_no_product_of_other_data(runs):
    """Its run on amazon-books is published, and those reviews may not be."""
    text = page(runs["everything"], "08_helpfulness.html").text
    assert "Does reading help?" in text and "How much of the rest is luck?" in text
    assert not re.search(r"alert\(1\)|after \d+ days|item \d|flimsy|wonderful", text)


def test_a_section_that_the_data_cannot_support_is_left_out(runs):
    for name, heading in [
        ("07_stacked_model", "titles give away?"),
        ("08_helpfulness", "a writer do?"),
    ]:
        assert heading in page(runs["everything"], f"{name}.html").text
        assert heading not in page(runs["bare"], f"{name}.html").text


@pytest.mark.parametrize("notebook", notebooks(), ids=lambda notebook: notebook.name)
def test_a_page_stands_alone_offline(runs, notebook):
    for folder in (
        runs[name] for name in runs if name != "emoji" or notebook in notebooks(quick=True)
    ):
        soup = page(folder, notebook.page)
        assert not soup.select("script, link, iframe")
        assert all(
            image["src"].startswith("data:") and image["alt"] for image in soup.select("img")
        )
        assert bool(soup.select(".code")) == (notebook.page != "report.html")
        assert " nan" not in " ".join(p.text for p in soup.select(".output p"))
    executed = nbformat.read(folder / "notebooks" / f"{notebook.name}.ipynb", as_version=4)
    cells = [cell for cell in executed.cells if cell.cell_type == "markdown"]
    assert len(soup.select(".formula")) == sum(c.source.count("$$") for c in cells) / 2


def test_no_link_is_dead(runs):
    assert [link for folder in runs.values() for link in dead_links(folder)] == []


def test_commentary_on_the_default_data_stays_out_of_other_runs(runs):
    assert any(COMMENTARY_TAG in notebook.source.read_text() for notebook in notebooks())
    executed = list(runs["bare"].glob("notebooks/*.ipynb"))
    assert len(executed) == len(notebooks())
    assert not any(COMMENTARY_TAG in path.read_text() for path in executed)
