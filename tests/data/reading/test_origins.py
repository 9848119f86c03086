"""Each review can be found again in the user's file."""

import json

import openpyxl
import pandas as pd
import pytest

from reviewkit.data.reading.formats import grid
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.unrated import product_names, read_any
from reviewkit.data.table import Reading

RECORD = '{"text": "It boils", "rating": 5}\n'


@pytest.fixture(params=[None, "none"], ids=["rated", "unrated"])
def read(request):
    return lambda path, **options: read_any(
        path, path.name, Options(rating=request.param, **options)
    )


@pytest.fixture
def saved(tmp_path):
    def save(content, name="reviews.csv"):
        (path := tmp_path / name).write_text(content)
        return path

    return save


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("review,rating\nIt boils,5\n,3\nIt leaks,1\n", [2, 4]),
        ('review,rating\n"It\n\nboils",5\n\n\nIt leaks,1\n', [2, 5]),
        ('"Our\nexport"\n\nreview,rating,"shop\nnote"\nIt boils,5,a\nIt leaks,1,b\n', [4, 5]),
        (RECORD + "\n" + RECORD.replace("It boils", "") + RECORD, [2, 4]),
        (json.dumps({"reviews": [json.loads(RECORD)] * 2}, indent=1), [2, 3]),
        ("review/score: 5\nreview/text: It boils\n\n" * 2, [2, 3]),
        ("__label__5 It boils\n\n__label__1 It leaks\n", [1, 3]),
    ],
)
def test_rows_are_numbered_as_a_spreadsheet_shows_them(read, saved, content, rows):
    assert read(saved(content)).origins.to_dict("list") == {"source_row": rows}


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("review,rating\n" + "Good,5\n" * 4 + "a,b,5\nBad,\nBad,1\n", [2, 3, 4, 5, 8]),
        (RECORD * 4 + "{oops}\n" + RECORD, [2, 3, 4, 5, 7]),
        ("It boils fast.\n\nIt leaks a lot.\n", [1, 3]),
    ],
)
def test_malformed_and_empty_lines_count(saved, content, rows):
    reading = read_any(saved(content, "export"), "export", Options())
    assert reading.origins["source_row"].tolist() == rows


def test_a_workbook_gives_the_sheet_and_its_row(read, tmp_path):
    book = openpyxl.Workbook()
    for name, top in ("May", 1), ("June", 3):
        sheet = book.create_sheet(name)
        for row, cells in (top, ["id", "review", "rating"]), (top + 2, [top, "It boils", 5]):
            for column, cell in enumerate(cells, 1):
                sheet.cell(row, column, cell)
    book.save(path := tmp_path / "a.xlsx")
    assert read(path).origins.values.tolist() == [
        [3, "May in a.xlsx", "1"],
        [5, "June in a.xlsx", "3"],
    ]
    assert read(path, sheet="June").origins.values.tolist() == [[5, "3"]]


def test_a_folder_gives_the_file(read, saved, tmp_path):
    saved("review,rating\nIt boils,5\n", "1.csv")
    saved(RECORD * 2, "2.json")
    saved("review,rating\n\nIt leaks,1\n", "3.csv")
    origins = read(tmp_path).origins.values.tolist()
    assert origins == [[2, "1.csv"], [2, "2.json"], [3, "2.json"], [3, "3.csv"]]


def test_a_saved_sample_keeps_its_origins(read, parquet, tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "BATCH_ROWS", 1)
    ids = [f"{row:04}" for row in range(2, 502)]
    rows = pd.DataFrame({"reviewId": ids, "text": [f"Row {n}" for n in ids], "rating": 5})
    reading = read(parquet(rows), sample=40)
    reading.save(tmp_path / "table")
    loaded = Reading.load(tmp_path / "table")
    pd.testing.assert_frame_equal(loaded.reviews, reading.reviews)
    pd.testing.assert_frame_equal(loaded.origins, reading.origins)
    assert len(loaded.origins) == 40
    assert loaded.origins["review_id"].equals(loaded.reviews["text"].str[4:])
    assert loaded.origins["source_row"].equals(loaded.origins["review_id"].astype(int))


@pytest.mark.parametrize("name", ["id", "review_id", "reviewId", "Ticket ID", "uuid"])
def test_a_reviews_own_id_is_kept_as_written(read, saved, name):
    path = saved(f"{name},review,rating\n007,It boils,5\n1.50,It leaks,1\n")
    assert read(path).origins["review_id"].tolist() == ["007", "1.50"]


@pytest.mark.parametrize(
    ("name", "second"), [("id", "a"), ("reviewerID", "b"), ("Customer ID", "b"), ("item_id", "b")]
)
def test_other_ids_are_not_the_reviews(read, saved, name, second):
    path = saved(f"{name},review,rating\na,It boils,5\n{second},It leaks,1\n")
    assert "review_id" not in read(path).origins


def test_products_of_one_name_keep_their_ids(saved):
    rows = "1,Legwear,Good,5\n2,Legwear,Bad,1\n3,Coat,Warm,4\n"
    path = saved("product_id,product_name,review,rating\n" + rows)
    names = product_names(path, path.name, Options())
    assert names == {"1": "Legwear, id 1", "2": "Legwear, id 2", "3": "Coat"}
