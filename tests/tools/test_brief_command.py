"""`reviewkit brief`, as an analyst runs it."""

import pandas as pd
import pytest
from brief_samples import shop, word_counting_model
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from reviewkit.study.run import BRIEF_FILES
from reviewkit.tools.cli import app
from reviewkit.tools.report.folder import redrafting

HOSTILE = "=1+<script>alert(1)</script> $x^2$"


@pytest.fixture
def brief(tmp_path, monkeypatch, small_catalogue):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "reviewkit.findings.briefing.general_model", lambda *_: word_counting_model()
    )

    def run(table, *more, status=0):
        table.to_csv("reviews.csv", index=False)
        result = CliRunner().invoke(app, ["brief", "reviews.csv", "--out", "out", *more])
        assert result.exit_code == status, result.output + repr(result.exception)
        return result.output

    return run


def small():
    return shop(90)[["text", "rating"]]


def contents(folder):
    return {name: (folder / name).read_bytes() for name in BRIEF_FILES}


def page(folder):
    return BeautifulSoup((folder / "out/brief.html").read_text("utf-8"), "html.parser")


def test_the_page_names_products_keeps_text_as_text_and_comes_out_the_same(brief, tmp_path):
    table = shop().rename(columns={"product": "sku"})
    table["product_title"] = table["sku"] + " " + HOSTILE
    table.loc[0, "text"] = f"=1+1 {table['text'][0]}"
    assert "Kept 900 of 900 rows" in brief(table, "--product", "sku")
    soup, first = page(tmp_path), contents(tmp_path / "out")
    assert "P2 =1+" in soup.text and "$x^2$" in soup.text and not soup.select("script, link")
    assert soup.select_one("img")["src"].startswith("data:image/png")
    assert pd.read_csv("out/mismatches.csv")["text"][0].startswith("'=1+1")
    assert pd.read_csv("out/alerts.csv")["product_name"].str.endswith(HOSTILE).all()
    brief(table, "--product", "sku")
    assert contents(tmp_path / "out") == first


def test_a_file_of_texts_alone_says_what_it_lacks_and_keeps_its_headers(brief, tmp_path):
    assert "estimated from the text" in brief(shop(200)[["text"]])
    for sentence in "by the general model", "have no dates", "no helpful votes", "lid leaks":
        assert sentence in page(tmp_path).text
    empty = pd.read_csv("out/alerts.csv")
    assert empty.empty and list(empty)[:4] == ["kind", "product", "theme", "date"]


def test_an_edited_themes_file_is_used_and_never_lost(brief, tmp_path):
    brief(small())
    themes = tmp_path / "out/themes.txt"
    first = contents(tmp_path / "out")
    brief(small(), "--themes", "out/themes.txt")
    assert "lid" in themes.read_text() and contents(tmp_path / "out") == first
    themes.write_text(edited := "Leaky lids  \n- the lid leaks\n")
    assert "Give it to --themes" in brief(small(), status=2)
    for _ in range(2):
        brief(small(), "--themes", "out/themes.txt")
        assert pd.read_csv("out/themes.csv")["theme"].tolist() == ["Leaky lids"]
        assert themes.read_text() == edited


def test_it_replaces_neither_a_users_file_nor_a_report(brief, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "alerts.csv").write_text("mine")
    assert "is in the way" in brief(small(), status=2)
    (out / "alerts.csv").unlink()
    with redrafting(out, False, tmp_path / "reviews.csv") as draft:
        (draft / "report.html").write_text("a report")
    assert "files of a report" in brief(small(), status=2)
    assert (out / "report.html").exists()


def test_without_the_hub_it_says_so_and_gives_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda _: tmp_path)
    shop().to_csv(path := tmp_path / "reviews.csv")
    result = CliRunner().invoke(app, ["brief", str(path), "--out", str(tmp_path / "out")])
    assert "Could not get the encoder" in result.output
    assert "needs the encoder" in page(tmp_path).text and "the rating fell" in page(tmp_path).text
    assert len(pd.read_csv(tmp_path / "out/show_first.csv")) == 30


def test_the_page_hides_contact_details(brief, tmp_path):
    table = shop(300)[["text", "rating"]]
    table["text"] = "Ask jo@example.com or 555-0123. " + table["text"]
    brief(table)
    assert "[hidden]" in page(tmp_path).text
    assert "example.com" not in page(tmp_path).text and "0123" not in page(tmp_path).text


def test_numbers_that_are_not_ratings_are_refused_and_the_cure_works(brief, tmp_path):
    table = shop(300)[["text", "rating"]]
    priorities = table.assign(rating=table["rating"].sample(frac=1, random_state=0).to_numpy())
    assert "unrelated to how happy" in brief(priorities, status=2)
    grades = table.assign(rating=6 - table["rating"])
    assert "--labels 1=5,2=4,4=2,5=1" in brief(grades, status=2)
    assert not (tmp_path / "out/brief.html").exists()
    brief(grades, "--labels", "1=5,2=4,4=2,5=1")
    assert pd.read_csv("out/themes.csv")["stars_lost"].min() > 0


def test_the_page_says_what_its_figures_leave_out(brief, tmp_path):
    written = pd.DataFrame({"text": [f"Lovely {n}" for n in range(20)], "marks": [8, 10] * 10})
    written["date"] = ["2024-01-05"] * 17 + ["2099-01-01"] * 2 + ["soon"]
    bare = pd.DataFrame({"marks": [10] * 80})
    assert "The scale is 1 to 10" in brief(pd.concat([written, bare]), "--rating", "marks")
    text = " ".join(page(tmp_path).text.split())
    assert "is 9.00, on a scale of 1 to 10, from the column “marks”" in text
    assert "80 ratings have no text. With those the average is 9.80" in text
    assert "2 with dates in the future" in text and "1 with dates that could not be read" in text


def test_without_the_encoder_a_brief_with_themes_is_not_replaced(brief, tmp_path, monkeypatch):
    brief(small())
    before = contents(tmp_path / "out")
    monkeypatch.setattr("reviewkit.findings.briefing.general_model", lambda *_: None)
    assert "has some" in brief(small(), status=2)
    assert contents(tmp_path / "out") == before


def test_the_page_counts_the_unhappy_reviews_that_got_no_theme(brief, tmp_path):
    texts = [f"The lid leaks {n}" for n in range(9)] + [f"Very disappointed {n}" for n in range(3)]
    brief(pd.DataFrame({"text": [*texts, "Very nice"], "rating": [1] * 12 + [5]}))
    assert "3 of the 12 unhappy reviews (25%) got no theme" in page(tmp_path).text
    assert "lid leaks (9)" in page(tmp_path).text
