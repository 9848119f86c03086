"""Whole sources: the account of rows, folders, samples, limits and refusals."""

import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from samples import made_up_reviews

from reviewkit import load_reviews
from reviewkit.data.corpus import prepare
from reviewkit.data.errors import DataError
from reviewkit.data.reading import limits
from reviewkit.data.reading.formats import grid
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import read
from reviewkit.data.reading.unrated import read_any

CSV = "review,rating\nIt boils fast,5\nIt leaks,1\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="reviews.csv"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(f"{name}.csv", member)
    return content.getvalue()


def workbook(far=None, **sheets):
    book = openpyxl.Workbook()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        sheet.append(["review", "rating"])
        sheet.append([text, 5])
        sheet[far or "C9"] = far
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods(rows):
    """A sheet with one review, and then these rows."""
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    start = row(cell("review") + cell("rating")) + row(cell("Good") + cell("5"))
    sheet = f'<table:table table:name="A">{start}{rows}</table:table>'
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>{sheet}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def cell(text="", times=1):
    value = f' office:value-type="string"><text:p>{text}</text:p' if text else ""
    return f'<table:table-cell table:number-columns-repeated="{times}"{value}></table:table-cell>'


def edited(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as source:
        parts = {name: source.read(name).replace(old, new) for name in source.namelist()}
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return result.getvalue()


def test_the_blanks_that_fill_up_an_ods_sheet_do_not_count(saved):
    assert len(load_reviews(saved(ods(row(cell(times=16_384), 1_048_000))))) == 1


def test_a_long_cell_is_not_searched_again_from_each_character(saved):
    """That would take hours."""
    rows = pd.DataFrame({"text": ["Good"], "rating": [5], "blob": ["é" + "a" * 2_000_000]})
    with pd.option_context("mode.string_storage", "python"):
        assert len(load_reviews(saved(rows.to_csv()))) == 1
    assert len(load_reviews(saved(f'"1 out of {"1" * 2_000_000}\nx",a\n' + CSV))) == 2


def test_the_sniffer_is_shown_no_long_word(saved, monkeypatch):
    samples = []
    monkeypatch.setattr("clevercsv.Sniffer.sniff", lambda _, sample, __: samples.append(sample))
    load_reviews(saved("a" * 60_000 + ",5\nIt leaks,1\n"), text="column 1", rating="column 2")
    assert samples == ["word,5\nIt leaks,1\n"]


def test_every_row_is_kept_or_counted_under_one_reason(saved):
    rows = [" ,4", "short", "fine,", "fine,good", "review,rating", "a,b,5", "odd,9", "Total,900"]
    reading = read(saved(CSV + "None,3\n" * 200 + "\n".join(rows) + "\n"))
    assert (reading.rows_read, len(reading.reviews)) == (210, 202)
    assert reading.dropped == {
        "no text": 1,
        "no rating": 2,
        "a rating that is not a number": 1,
        "the header again": 1,
        "more cells than the header": 1,
        "a rating off the scale": 1,
        "a row of totals": 1,
    }


def test_file_order_and_copies_stay_and_reviewers_do_not(parquet):
    texts = ["the very same five words", "another", "the very same five words"]
    rows = pd.DataFrame({"name": list("abc"), "text": texts, "rating": [1, 4.5, 1]}, [9, 9, 2])
    assert load_reviews(parquet(rows)).to_dict("list") == {"text": texts, "rating": [1, 4.5, 1]}


def test_a_huge_text_repeated_in_parquet_is_refused_before_it_fills_memory(parquet):
    texts = pd.Categorical.from_codes([0] * 5000, ["good " * 40_000])
    path = parquet(pd.DataFrame({"text": texts, "rating": 5}))
    with pytest.raises(DataError, match="limit is 100,000"):
        load_reviews(path)


def test_a_column_saved_as_the_index_is_read(parquet):
    rows = pd.DataFrame({"product": ["007"], "text": ["good"], "rating": [5]}).set_index("product")
    assert load_reviews(parquet(rows))["product"].tolist() == ["007"]


@pytest.mark.parametrize("kind", ["category", "object", "string"])
def test_the_stored_types_do_not_change_the_table(parquet, kind):
    rows = made_up_reviews(20)
    other = rows.astype({"text": kind, "title": kind, "product": kind, "rating": kind})
    pd.testing.assert_frame_equal(load_reviews(parquet(other, "b")), load_reviews(parquet(rows)))


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('review\trating\n"Quick\t5\nSlow\t1\nIt is 9"\t3\n', ['"Quick', "Slow", 'It is 9"']),
        ('review,rating\n"Quick" it is,5\nSlow,1\n', ['"Quick" it is', "Slow"]),
        ('review,rating\n"So \\"quick\\", wow",5\n', ['So "quick", wow']),
        ('rating, review\n5, "Quick, wow"\n', ["Quick, wow"]),
        ('review,rating\n"C:\\",5\n', ["C:\\"]),
        ("sep=;\nreview;rating;\nQuick, wow;5;\n", ["Quick, wow"]),
        ('"review","rating"\n"1","Quick",5\n', ["Quick"]),
        (
            "".join(f'{r},Hm,"It is kettle {r}, and I like it"\n' for r in (5, 1, 3, 3)),
            [f"It is kettle {r}, and I like it" for r in (5, 1, 3, 3)],
        ),
    ],
)
def test_quoting_and_headers(saved, content, texts):
    assert load_reviews(saved(content))["text"].tolist() == texts


def test_options_settle_what_is_ambiguous(saved):
    path = saved("a,b,c,d\nОчень хороший чайник,Совсем другой текст,5,1\n".encode("cp1251"))
    reviews = load_reviews(path, text="A", rating="d", encoding="cp1251", helpful_votes="c")
    assert reviews.values.tolist() == [["Очень хороший чайник", 1, 5]]
    assert load_reviews(saved(workbook(May="Good", June="Bad")), sheet="June")["text"][0] == "Bad"


def test_a_folder_is_its_tables_in_order_of_name(saved, tmp_path):
    saved("review,rating,date\nFirst,5,01/02/2024\n", "all/1.csv")
    saved('{"stars": 2, "body": "Second", "useful": 7}', "all/2.json")
    saved("review,rating,date\nThird,1,13/02/2024\n", "all/3.csv")
    saved("review,rating\n", "all/4.csv")
    saved("Notes", "all/README.txt")
    saved(b"\0", "all/._1.csv")
    reviews = load_reviews(tmp_path / "all")
    assert reviews["text"].tolist() == ["First", "Second", "Third"]
    assert (reviews["date"][0].month, reviews["helpful_votes"].tolist()) == (2, [pd.NA, 7, pd.NA])
    assert len(load_reviews(saved(zipped(a=CSV, b=CSV)))) == 4


def test_a_sample_is_even_and_in_order_whatever_the_format_and_batches(saved, parquet, monkeypatch):
    rows = pd.DataFrame({"text": [f"review {n:04}" for n in range(3000)], "rating": [1, 5] * 1500})
    whole = read(parquet(rows), Options(sample=300))
    monkeypatch.setattr(grid, "BATCH_ROWS", 170)
    monkeypatch.setattr(limits, "SAMPLE_CHARACTERS", 100_000)
    texts = load_reviews(saved(rows.to_csv()), sample="300")["text"]
    assert texts.tolist() == whole.reviews["text"].tolist() == sorted(texts)
    assert whole.dropped == {"not in the sample": 2700}
    assert texts.str[-4].value_counts().between(75, 125).all()
    monkeypatch.setattr(limits, "SAMPLE_CHARACTERS", 1100)
    assert len(load_reviews(saved(rows.to_csv()), sample=300)) == 100


def test_a_source_is_read_alike_with_and_without_its_ratings(saved, tmp_path):
    rows = made_up_reviews(200)
    saved(rows[:120].to_csv(), "all/1.csv")
    saved(rows[120:].to_json(orient="records", date_format="iso"), "all/2.json")
    rated = read(tmp_path / "all", Options(sample=50))
    unrated = read_any(tmp_path / "all", "all", Options(sample=50, rating="none"))
    pd.testing.assert_frame_equal(unrated.reviews, rated.reviews.drop(columns="rating"))
    assert unrated.files == rated.files == ["1.csv", "2.json"]
    assert unrated.dropped == rated.dropped == {"not in the sample": 150}


def test_a_file_of_malformed_lines_is_refused_for_the_first(saved, monkeypatch):
    monkeypatch.setattr(grid, "BATCH_ROWS", 2)
    with pytest.raises(DataError, match="line 1 is not valid JSON"):
        read(saved('{"text": oops}\n' * 5 + RECORD))


RECORD = '{"text": "It boils", "rating": 5}\n'
REFUSALS = {
    "only a header": ("review,rating\n", "empty"),
    "cut in a row": (CSV + "It st", "middle of line 4"),
    "cut in a quote": (CSV.replace(",", "\t") + '"It st', "line 4 is never closed"),
    "an unquoted comma": (CSV + "Good, really,5\n", "line 4 has 3 cells"),
    "cut gzip": (gzip.compress(CSV.encode() * 9)[:-9], "cut off"),
    "cut zip": (zipped(a=CSV)[:-30], "cut off"),
    "cut Parquet": (made_up_reviews(20).to_parquet()[:-50], "cut off"),
    "cut workbook": (workbook(A="Good")[:-500], "cut off"),
    "cut JSON line": (RECORD + RECORD[:15], "cut off or broken at line 2"),
    "cut JSON array": ("[" + RECORD + ",", "cut off"),
    "broken JSON": (RECORD + "{oops}\n" + RECORD, "line 2 is not valid JSON"),
    "code": ("{'text': print('run'), 'rating': 5}", "line 1 is neither JSON"),
    "a page": ("<!DOCTYPE html><html>Sign in</html>", "web page"),
    "a PDF": (b"%PDF-1.4\n\x00\x01", "application/pdf"),
    "two ratings": ("review,food_rating,room_rating\nGood,5,1\n", "--rating one of 'food_rating'"),
    "only averages": ("product,review,rating\n" + "jug,Good,4.3\n" * 3, "--rating"),
    "no ratings left": ("review,rating\nGood,\n", "1 with no rating"),
    "a long review": (CSV + "a" * 100_001 + ",5\n", "line 4 has 100,001 characters"),
    "a long line": (CSV + "a" * 6_000_000, "line 4 is longer"),
    "nested": ('{"a":' * 40 + "1" + "}" * 40, "nested deeper"),
    "many brackets": ('{"a": [' + "[]," * 2_200_000, "limit of 2,000,000 lists"),
    "many numbers": ('{"a": [' + "1," * 9_000_000, "5,000,000 commas"),
    "many columns": ("review,rating" + "," * 3000 + "\na,5\n", "2,000 columns"),
    "nested far": ("[" * 200_000, "nested deeper"),
    "a far cell": (workbook("XFD1048576", A="Good"), "past the limit of 20,000,000 cells"),
    "a far cell, spelled otherwise": (
        edited(workbook("ALL30000", A="Good"), b'r="ALL30000"', b"r='all30000'"),
        "spans 30,000 rows and 1,000 columns",
    ),
    "a far ods cell": (
        ods(row(cell(), 29_997) + row(cell(times=999) + cell("x"))),
        "spans 30,000 rows and 1,000 columns",
    ),
    "a repeated ods text": (ods(row(cell("x" * 1000), 500_000)), "limit of 400 MB"),
    "many ods spaces": (ods(row(cell('<text:s text:c="500000000"/>'))), "limit of 400 MB"),
    "many Parquet columns": (pd.DataFrame([range(2001)]).to_parquet(), "2,000 columns"),
    "a wide parent": (
        json.dumps(dict.fromkeys(range(1500), 0) | {"reviews": [{"text": "a"}] * 20_000}),
        "limit of 20,000,000 cells",
    ),
    "a zip in a zip": (zipped(a=zipped(b=CSV)), "archive inside an archive"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(saved, case):
    content, cause = REFUSALS[case]
    with pytest.raises(DataError, match=f"^Cannot read reviews.csv: .*{cause}"):
        read(saved(content))


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped(a=content)])
def test_an_archive_may_not_expand_without_end(saved, pack, monkeypatch):
    monkeypatch.setattr(limits, "FREE_BYTES", 1000)
    with pytest.raises(DataError, match="expands more than 500 times"):
        read(saved(pack(CSV.encode() + b"a,5\n" * 2_000_000)))


def test_json_is_read_across_the_edges_of_its_buffer(saved):
    records = [{"text": "é" * n + " ok", "rating": 5, "x": [None, 1.5]} for n in range(1, 1200)]
    assert load_reviews(saved(json.dumps(records)))["text"].tolist() == [r["text"] for r in records]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text": "body"}, "no column 'body'.*'review', 'rating'"),
        ({"scale": "5"}, "--scale"),
        ({"labels": "good"}, "--labels"),
        ({"encoding": "hex"}, "--encoding"),
        ({"encoding": "utf-32"}, "--encoding"),
        ({"separator": "::"}, "--separator"),
        ({"round_to": "0"}, "--round-to"),
        ({"sample": 0}, "--sample"),
    ],
)
def test_a_wrong_option_is_refused(saved, options, message):
    with pytest.raises(DataError, match=message):
        load_reviews(saved(CSV), **options)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(DataError, match=r"not a file.* amazon-instruments"):
        read(tmp_path / "absent")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (made_up_reviews(99), "has 99 reviews .* at least 100"),
        (pd.concat([made_up_reviews(60)] * 2), "Without its copies.* has 60 reviews"),
        (made_up_reviews().assign(rating=5), "one rating only"),
        (made_up_reviews(scale=range(30)), "30 different ratings.*--round-to 5"),
        (made_up_reviews().assign(split="dev"), "holds 'dev'"),
        (made_up_reviews().assign(split=["train", "test"] * 200), "0 validation reviews"),
    ],
)
def test_data_that_cannot_be_studied_is_refused(parquet, rows, message):
    with pytest.raises(DataError, match=message):
        prepare(parquet(rows))
