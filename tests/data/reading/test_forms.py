"""One table, saved in many forms, reads back the same."""

import csv
import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewkit import load_reviews

PIECES = ["fits well", "None", " ", ",", ";", "\t", "|", '"', "'", "\\", "\n", "=1+1", "<b>", "5"]


def tables(pieces):
    text = st.lists(st.sampled_from(pieces), max_size=6).map(lambda p: f"{''.join(p)} ok".strip())
    votes = st.integers(0, 2000)
    row = st.tuples(
        text, st.sampled_from([1, 2.5, 4, 5]), st.sampled_from(["007", "B0X"]), votes, votes
    )
    columns = ["text", "rating", "product", "helpful_votes", "total_votes"]
    rows = st.lists(row.map(lambda r: (*r[:3], *sorted(r[3:]))), min_size=1, max_size=8)
    return rows.map(lambda rows: pd.DataFrame(rows, columns=columns))


@pytest.fixture(scope="module")
def read_back(tmp_path_factory):
    path = tmp_path_factory.mktemp("forms") / "export"

    def read(content, packing=""):
        path.write_bytes(gzip.compress(content) if packing == "gzip" else content)
        if packing == "zip":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("folder/reviews", content)
        return load_reviews(path).to_dict("list")

    return read


PACKINGS = st.sampled_from(["", "gzip", "zip"])


@given(
    tables([*PIECES, "é😍"]),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "Our reviews\n\n", "Exported,2024-01-01\n"]),
    st.sampled_from([str.upper, str.title, lambda name: name.replace("_", " ")]),
    st.permutations(range(5)),
    PACKINGS,
)
def test_delimited_text(
    read_back, table, separator, quoting, end, encoding, title, case, order, packing
):
    saved = (
        table.iloc[:, order]
        .rename(columns=case)
        .to_csv(
            sep=separator,
            quoting=quoting,
            index=False,
            decimal="," if separator == ";" else ".",
            lineterminator="\n",
        )
    )
    content = (title + saved).replace("\n", end).encode(encoding)
    assert read_back(content, packing) == table.to_dict("list")


@given(tables([p for p in PIECES if p not in "\t\n"]))
def test_unquoted_tabs(read_back, table):
    lines = ["\t".join(map(str, row)) + "\n" for row in [list(table), *table.values]]
    assert read_back("".join(lines).encode()) == table.to_dict("list")


@given(
    tables([*PIECES, "é😍", "{", "]"]),
    st.sampled_from(["lines", "array", "literals", "wrapped", "parquet"]),
    PACKINGS,
)
def test_records(read_back, table, form, packing):
    records = table.to_dict("records")
    content = {
        "lines": lambda: "\n".join(map(json.dumps, records)).encode(),
        "array": lambda: json.dumps(records, indent=2, ensure_ascii=False).encode(),
        "literals": lambda: "\r\n".join(map(repr, records)).encode(),
        "wrapped": lambda: json.dumps({"page": 1, "results": records}).encode(),
        "parquet": table.to_parquet,
    }[form]()
    assert read_back(content, packing) == table.to_dict("list")


@given(tables([p for p in PIECES if p[0] != "="]), st.integers(0, 3), PACKINGS)
def test_workbooks(read_back, table, margin, packing):
    with pd.ExcelWriter(content := io.BytesIO()) as book:
        pd.DataFrame({"note": ["Exported today"]}).to_excel(book, sheet_name="About")
        table.to_excel(book, sheet_name="Data", startrow=margin, startcol=margin, index=False)
    assert read_back(content.getvalue(), packing) == table.to_dict("list")
