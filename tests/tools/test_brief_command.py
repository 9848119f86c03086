"""`reviewkit brief`, as an analyst runs it."""

import re

import pandas as pd
import pytest
from brief_samples import shop, word_counting_model
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from reviewkit.predictor.file import save_model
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
    monkeypatch.setattr("reviewkit.predictor.general.with_encoders", word_counting_model)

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
    html = " ".join((folder / "out/brief.html").read_text("utf-8").split())
    return BeautifulSoup(re.sub(r"(?<=>) (?=<)", "", html), "html.parser")


def test_the_page_names_products_keeps_text_as_text_and_comes_out_the_same(brief, tmp_path):
    table = shop().rename(columns={"product": "sku"})
    table["product_title"] = table["sku"] + " " + HOSTILE
    table.loc[0, "text"] = f"=1+1 {table['text'][0]}"
    assert "Kept 900 of 900 rows" in brief(table, "--product", "sku")
    soup, first = page(tmp_path), contents(tmp_path / "out")
    assert "P2 =1+" in soup.text and "$x^2$" in soup.text and not soup.select("script, link")
    assert soup.select_one("img")["src"].startswith("data:image/png")
    assert pd.read_csv("out/mismatches.csv")["text"][0].startswith("'=1+1")
    assert pd.read_csv("out/products.csv")["product_name"].str.endswith(HOSTILE).all()
    brief(table, "--product", "sku")
    assert contents(tmp_path / "out") == first


def test_a_file_of_texts_alone_says_what_it_lacks_and_keeps_its_headers(brief, tmp_path):
    assert "estimated from the text" in brief(shop(200)[["text"]])
    for sentence in "estimated all stars", "have no dates", "no helpful votes", "Leaks":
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
    table = shop(300)[["text", "rating", "date"]]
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
    assert "Average rating 9.0 of 10" in text and "from the column “marks”" in text
    assert "80 ratings have no text. With those the file’s average is 9.8" in text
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
    assert "“lid leaks” in 9" in page(tmp_path).text


def test_mentions_lead_to_the_users_rows_and_count_as_the_page_does(brief, tmp_path):
    table = shop(300).assign(review_id=[f"R{n:04}" for n in range(300)])
    table["text"] = table["text"].str.replace(". ", ".\n").mask(table.index % 7 == 3)
    brief(table)
    mentions = pd.read_csv("out/mentions.csv", parse_dates=["date"])
    own = table.loc[mentions["source_row"] - 2].reset_index(drop=True)
    for column in "rating", "product", "date", "review_id":
        assert mentions[column].tolist() == own[column].tolist()
    assert all(map(str.__contains__, own["text"], mentions["clause"]))
    leaks = mentions[mentions["theme"] == "Leaks"]
    assert f"In {len(leaks)} reviews" in page(tmp_path).text
    products = pd.read_csv("out/products.csv").set_index("product")
    assert (products["Leaks"] * products["reviews"]).round().to_dict() == dict(
        leaks["product"].value_counts()
    )


def test_a_theme_opens_on_whole_reviews_and_a_grave_one_is_in_the_summary(brief, tmp_path):
    brief(table := shop())
    soup = page(tmp_path)
    quotes = soup.select_one("#complaints ~ ol details").select("blockquote div")
    assert len(quotes) == 3 and all("leaks" in quote.mark.text for quote in quotes)
    assert {quote.text.split()[-1] for quote in quotes} <= set(table["text"].str.split().str[-1])
    rashes = table["text"].str.contains("rash").sum()
    assert f"Skin reaction: {rashes} reviews" in soup.select_one("#summary").text
    assert f"P1: {rashes}." in soup.select_one("#grave ~ ul").text
    assert all((tmp_path / "out" / a["href"]).exists() for a in soup.select("a[href$=csv]"))


def test_a_focus_counts_its_own_complaints_beside_its_rivals(brief, tmp_path):
    brief(table := shop(), "--focus", "p2", "--since", "2024-07-01")
    own, text = table[table["product"] == "P2"], page(tmp_path).text
    themes = pd.read_csv("out/themes.csv").set_index("theme")
    assert themes["reviews"]["Leaks"] == own["text"].str.contains("leaks").sum()
    assert f"Its rivals: {table.drop(own.index)['text'].str.contains('leaks').mean():.0%}" in text
    late = own["rating"][own["date"] >= "2024-07"]
    assert f"{len(late)} reviews, rated {late.mean():.1f}" in text and "a clear fall" in text
    assert "such as 'p2'" in brief(table, "--focus", "P22", status=2)
    assert "--since is a day" in brief(table, "--since", "07/01/24", status=2)


def test_the_page_says_which_products_were_tested(brief, tmp_path):
    table = shop(300)
    brief(table.assign(product=table["product"].where(table.index >= 20, "Rare")))
    assert "6 of the 7 products" in page(tmp_path).text


def test_predict_gives_the_themes_that_the_brief_counted(brief, tmp_path, trained):
    brief(shop(300)[["text", "rating"]])
    save_model(trained, tmp_path / "model")
    words = "predict model reviews.csv --themes out/themes.txt --out tagged.csv"
    assert CliRunner().invoke(app, words.split()).exit_code == 0
    tagged = pd.read_csv("tagged.csv")["themes"].str.split("; ").explode().dropna()
    mentions = pd.read_csv("out/mentions.csv")
    assert len(tagged) > 50 and set(tagged.items()) == set(
        zip(mentions["source_row"] - 2, mentions["theme"], strict=True)
    )


def test_a_change_that_comes_from_the_mix_of_products_is_told_as_such(brief, tmp_path):
    table = shop()[["text", "rating", "date"]]
    table["product"] = (table["rating"] > 3).map({True: "Good", False: "Bad"})
    is_rare = (table["date"] >= "2024-07") == (table["product"] == "Bad")
    brief(table[~is_rare | (table.index % 5 == 0)])
    assert "the rating rose" in page(tmp_path).text
    assert "because other products were reviewed" in page(tmp_path).text
    brief(shop().query("product in ['P2', 'P3']"))
    assert (
        "the rating fell" in page(tmp_path).text
        and "other products were" not in page(tmp_path).text
    )


def test_a_scale_that_changed_is_told_and_is_no_rise(brief, tmp_path):
    table = shop(400)[["text", "rating", "date"]]
    table.loc[table["date"] >= "2024-10", "rating"] *= 2
    brief(table)
    assert "scale changed in about October 2024" in page(tmp_path).text
    assert "rating rose" not in page(tmp_path).text
