"""Ratings, votes and dates, as they are written."""

import pandas as pd
import pytest

from reviewkit.data.errors import DataError
from reviewkit.data.reading.cells import MANY_CELLS, Missing, string, strings
from reviewkit.data.reading.options import Options
from reviewkit.data.reading.sources import read


@pytest.fixture
def table(tmp_path):
    def reading(options=None, **columns):
        rows = pd.DataFrame(columns)
        rows = pd.DataFrame({"text": "It boils", "rating": 5}, rows.index).assign(**columns)
        rows.to_csv(tmp_path / "reviews.csv", index=False)
        return read(tmp_path / "reviews.csv", Options(**options or {}))

    return reading


@pytest.mark.parametrize(
    "written",
    [
        "4",
        "4.0",
        "4,0",
        "4/5",
        " 4 / 5",
        "4.0 out of 5 stars",
        "Rated 4 out of 5 stars",
        "4,0 von 5 Sternen",
        "4.0 of 5 bubbles",
        "4 stars",
        "★★★★☆",
        "⭐️⭐️⭐️⭐️",
        "FOUR",
        "4 - Good",
        "bubble_40",
        "4.0E+00",
        "4 bintang",
        "4 звезды",
        "별표 4개",
        "4,0 из 5 звёзд",
        "5 üzerinden 4,0",
        "5つ星のうち4.0",
    ],
)
def test_a_rating(table, written):
    assert table(rating=[written, "N/A"]).reviews["rating"].tolist() == [4]


@pytest.mark.parametrize(
    ("usual", "odd", "kept"),
    [
        ([1, 2, 3, 4, 5], 0, False),
        ([1, 2, 3, 4, 5], 10, False),
        ([1, 2, 3, 4, 5], 55, False),
        ([1, 2, 3, 4, 5], -1, False),
        ([1, 2, 3, 4, 5], 3.72, False),
        ([1, 4, 7, 10], 11, False),
        ([1, 3, 4, 5], 2, True),
        ([1, 2, 3, 4], 5, True),
        ([1, 2, 3, 4], 0, True),
        ([1, 2.5, 5], 0.5, True),
        ([1, 4, 7, 10], 0, True),
        ([-1, 0, 1], -1, True),
    ],
)
def test_a_rare_rating_is_dropped_only_if_it_is_off_the_scale(table, usual, odd, kept):
    reading = table(rating=[odd, *usual * 20])
    assert reading.dropped == ({} if kept else {"a rating off the scale": 1})
    assert (odd in set(reading.reviews["rating"])) == kept


def test_the_scale_can_be_given(table):
    ratings = [0, *[1, 3, 5] * 20]
    assert table({"scale": (0, 5)}, rating=ratings).dropped == {}
    assert table({"scale": "1-3"}, rating=ratings).dropped == {"a rating off the scale": 21}


def test_words_need_labels(table):
    words = ["Recommended", "Not recommended", "recommended "]
    with pytest.raises(DataError, match=r"'Recommended' in line 2.*--labels.*'Not recommended'"):
        table(rating=words)
    for labels in ["recommended=1, Not Recommended=0", {"Recommended": 1, "not recommended": 0}]:
        assert table({"labels": labels}, rating=words).reviews["rating"].tolist() == [1, 0, 1]


def test_two_scales_in_one_file_are_refused(table):
    with pytest.raises(DataError, match="'4/5' in line 2 and '4/10' in line 3"):
        table(rating=["4/5", "4/10"])


@pytest.mark.parametrize(
    ("written", "votes"),
    [
        *[
            (w, [1234])
            for w in [
                "1,234",
                "1.234",
                "1 234",
                "1234.0",
                "1.234E+03",
                "1,234 people found this helpful",
            ]
        ],
        *[
            (w, [3, 4])
            for w in [
                "[3, 4]",
                "3/4",
                "['3', '4']",
                "3 of 4 people found this helpful",
                "3 out of 4",
            ]
        ],
        ("[3,400]", [3, 400]),
        ("One person found this helpful", [1]),
        ("1.2K", [1200]),
    ],
)
def test_votes(table, written, votes):
    assert table(helpful=[written]).reviews.iloc[0, 2:].tolist() == votes


def test_impossible_votes_become_unknown_and_the_row_stays(table):
    reading = table(helpful_votes=["3", "5", "-1", "", "x", "1"], total_votes=[4, 4, 2, 2, 2, 2])
    assert reading.reviews["helpful_votes"].tolist() == [3, *[pd.NA] * 4, 1]
    assert sorted(reading.blanked.values()) == [1, 2]


@pytest.mark.parametrize(
    "written",
    [
        "2021-03-13",
        "2021/03/13",
        "20210313",
        "13/03/2021",
        "3/13/21",
        "13.03.2021",
        "03 13, 2021",
        "13-Mar-21",
        "13th March 2021",
        "March 13, 2021",
        "Sat, 13 Mar 2021",
        "Reviewed in Spain on March 13, 2021",
        "13 de marzo de 2021",
        "13. März 2021",
        "1615593600",
        "1615593600000",
        "44268",
        "2021-03-13T01:00:00+01:00",
        "3/13/2021 12:00 AM",
    ],
)
def test_a_date(table, written):
    reading = table(date=[written, written, "2 weeks ago", None])
    assert reading.reviews["date"].tolist() == [pd.Timestamp("2021-03-13")] * 2 + [pd.NaT] * 2
    assert reading.blanked == {"dates that could not be read": 1}


def test_the_order_of_day_and_month_is_proved_or_asked_for(table):
    assert table(date=["01/02/2024", "13/02/2024"]).reviews["date"][0].month == 2
    assert table(date=["01/02/2024", "01/13/2024"]).reviews["date"][0].month == 1
    assert table({"date_order": "dmy"}, date=["01/02/2024"]).reviews["date"][0].month == 2
    assert "date" not in table({"date": "none"}, date=["01/02/2024"]).reviews
    with pytest.raises(DataError, match=r"'01/02/2024' in line 2 is ambiguous.*--date-order"):
        table(date=["01/02/2024"])


@pytest.mark.parametrize(
    "title", ["Five Stars", "one star", "4 stars!", "3.5 Stars", "4/5", "9 out of 10"]
)
def test_a_title_that_only_states_the_rating_is_blanked(table, title):
    reading = table(title=[title, "Five stars for the fit", "5.0 out of 5 stars Nice"])
    assert reading.reviews["title"].fillna("").tolist() == ["", "Five stars for the fit", "Nice"]
    assert sum(reading.blanked.values()) == 1


def test_stars_at_the_head_of_a_title_go_in_any_language(table):
    titles = table(title=["3,0 von 5 Sternen Na ja", "5 estrellas", "Gut"]).reviews["title"]
    assert titles.fillna("").tolist() == ["Na ja", "", "Gut"]


def test_a_count_is_preferred_to_a_ratio_and_a_changing_date_to_the_day_of_export(table):
    reading = table(
        helpfulness=[1.0, 0.0],
        total_pos_feedback_count=[2, 0],
        timestamp="2024-08-01",
        review_day_date=["2020-01-01", "2020-01-02"],
    )
    assert list(reading.columns.values())[2:] == ["review_day_date", "total_pos_feedback_count"]


def test_a_title_that_runs_down_the_rows_names_the_product(table):
    assert list(table(title=["Dune"] * 15 + ["Emma"] * 15).reviews) == ["text", "rating", "product"]


@pytest.mark.parametrize(
    "written",
    [
        "March 3, 2021 at 10:00 PM -0500",
        "Wed, 03 Mar 2021 22:00:00 -0500",
        "Wed Mar 03 22:00:00 -0500 2021",
        "Wed Mar 03 19:00:00 PST 2021",
        "3 March 2021, 7:00 pm (PST)",
        "4 March 2021 08:30 +05:30",
        "4. März 2021 um 04:00 MEZ",
        "Thu Mar 04 2021 04:00:00 GMT+0100 (Central European Standard Time)",
        "4 Mar 2021 05:00:00+02:00",
        "03/04/2021 05:00 GMT+2",
        "2021-03-03 22:00:00 EST",
        "2021-03-04 03:00:00 (UTC)",
    ],
)
def test_a_date_keeps_its_time_zone(table, written):
    reading = table({"date_order": "mdy"}, date=[written])
    assert reading.reviews["date"][0] == pd.Timestamp("2021-03-04 03:00")


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([" a\r\nb\rc\n", "\xa0\x1c\x85\u3000é\u200b", " ", "", None], dtype="str"),
        pd.Series([" a\r\nb", "half a pair \ud83d"], dtype=object),
        pd.Series(["NA", Missing("NA")], dtype=object),
        pd.Series([4.0, 0.1, None, 4.0, 1e16], [7, 7, 2, 1, 0]),
        pd.Series([2**62 + 1, 0, 0]),
        pd.Series([True, False]),
        pd.Series(pd.to_datetime(["2024-03-01 10:00+01:00", None])),
    ],
)
def test_a_column_of_one_type_reads_as_its_cells_do_one_by_one(column):
    column = pd.concat([column] * MANY_CELLS)
    expected = pd.Series(map(string, column.tolist()), column.index, dtype="str")
    pd.testing.assert_series_equal(strings(column), expected)
