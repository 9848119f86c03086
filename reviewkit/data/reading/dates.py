"""Dates in their usual spellings."""

import re
import warnings

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading.cells import stated
from reviewkit.data.reading.names import VOCABULARY

MONTHS = VOCABULARY["months"]
MONTH = rf"(?:{'|'.join(MONTHS.values())})[^\W\d]{{0,7}}\.?"
DAY, GAP = r"\d{1,2}(?:st|nd|rd|th|er|\.)?", r"(?: de |[\s,/-]+)"
CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
OFFSET = r"(?: ?[-+]\d{4}| [-+]\d\d:\d\d)?"
TIME = rf"(?:[\s,]+(?:(?:at|um|à|a las|alle|às|-) )?(?P<time>{CLOCK}{OFFSET}))?"
ZONES = {zone: int(hours) for hours, zones in VOCABULARY["zones"].items() for zone in zones.split()}
# A time with a zone's name, an offset, or both: "9:00 PST", "9:00:00+02:00", "9:00 GMT+2".
ZONED = re.compile(
    rf"({CLOCK}) ?\(?({'|'.join(ZONES)}|(?<=:\d\d:\d\d)(?=[-+]))(?: ?([-+])(\d\d?):?(\d\d)?)?\b\)?",
    re.IGNORECASE,
)
# "3 de marzo de 2021", "March 3, 2021" or "Mar 03 22:00:00 2021", and "March 2021".
WORDED = [
    re.compile(
        rf"\b(?P<day>{DAY}){GAP}?(?P<month>{MONTH}){GAP}?(?P<year>\d{{4}}|\d\d)\b(?!:){TIME}"
    ),
    re.compile(
        rf"\b(?P<month>{MONTH}){GAP}(?P<day>{DAY})(?: (?P<early>[\d:]{{8}}{OFFSET})(?:"
        rf" [a-z]+)?)?{GAP}(?P<year>\d{{4}}|\d\d)\b{TIME}"
    ),
    re.compile(rf"\b(?P<day>)(?P<month>{MONTH}){GAP}(?P<year>\d{{4}})\b{TIME}"),
]
IN_FIGURES = r"^(\d{1,2})([./ -])(\d{1,2})(?:[./-]|,? )(?:\d{4}|\d\d)\b"
# The first day of 1970 is how programs write "no date".
EARLIEST, LATEST = pd.Timestamp("1970-01-02"), pd.Timestamp("2100-01-01")
AHEAD = pd.Timedelta(days=2)  # To the end of tomorrow, which has begun in some time zones.
EXCEL_1970, EXCEL_2119 = 25_569, 80_000  # Excel counts days from 1900.
UNIX_1973, UNIX_2096 = 1e8, 4e9  # Seconds. So narrow a span tells them from milliseconds.
LONGEST_DATE = 120  # Characters, with room for "Reviewed in the United Kingdom on" and a zone.
TRIED = 200  # Values, to tell whether a column holds dates.
UNREADABLE, FUTURE = "dates that could not be read", "dates in the future"


def are_dates(column: pd.Series) -> bool:
    """Whether half of the first values can be read as dates."""
    some = column[:TRIED]
    return parse(some, day_first=False).notna().sum() >= 0.5 * stated(some).count() > 0


def dates(column: pd.Series, order: str | None, unit: str) -> tuple[pd.Series, dict[str, int]]:
    """The column as times in UTC, and a count of those that had to be blanked."""
    column = stated(column)
    times = parse(column, order == "dmy" if order else is_day_first(column, unit))
    future = times >= pd.Timestamp.now("UTC").tz_localize(None).normalize() + AHEAD
    return times.mask(future), {
        UNREADABLE: int((column.notna() & times.isna()).sum()),
        FUTURE: int(future.sum()),
    }


def is_day_first(column: pd.Series, unit: str) -> bool:
    """A day above 12 tells. Failing that, dots mean day first, and anything else is ambiguous."""
    column = column.drop_duplicates()
    parts = column.str.removeprefix("on ").str.extract(IN_FIGURES)
    first, mark, second = pd.to_numeric(parts[0]), parts[1], pd.to_numeric(parts[2])
    days, months = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
    unclear = (first <= 12) & (second <= 12) & (first != second)
    if days.any() != months.any() or not unclear.any():
        return bool(days.any())
    if not days.any() and (mark[unclear] == ".").all():
        return True
    example = column[unclear]
    raise DataError(
        f"the date {example.iloc[0][:40]!r} in {unit} {example.index[0]:,} is ambiguous. "
        "Give --date-order dmy or mdy, or --date none."
    )


def parse(column: pd.Series, day_first: bool) -> pd.Series:
    """Times in UTC. Each distinct value is tried as ISO 8601, a number, figures, and words."""
    codes, distinct = pd.factorize(column)
    texts = pd.Series(distinct, dtype="str").str[:LONGEST_DATE].str.removeprefix("on ")
    # An offset says all that the zone's name after it does, as in "+0100 CET".
    texts = texts.str.replace(r"( [-+]\d{4}) (?:[A-Z]{2,5}|[-+]\d+)(?: m=.*)?$", r"\1", regex=True)
    numbers = pd.to_numeric(texts.where(texts.str.fullmatch(r"\d{5,19}(\.\d+)?")), errors="coerce")
    # Excel's days, or else seconds since 1970, or thousandths of them, and so on.
    seconds = ((numbers - EXCEL_1970) * 86_400).where(numbers < EXCEL_2119).round()
    for unix in (numbers, numbers / 1e3, numbers / 1e6, numbers / 1e9):
        seconds = seconds.fillna(unix.where(unix.between(UNIX_1973, UNIX_2096)))
    with warnings.catch_warnings(action="ignore"):  # About the order of day and month.
        times = in_utc(texts.where(texts.str.match(r"\d{4}")), format="ISO8601")
        times = times.fillna(in_utc((seconds * 1000).round(), unit="ms"))
        rest = texts[times.isna() & numbers.isna()].str.replace(ZONED, with_offset, regex=True)
        rest = rest.str.replace(r" ?\([A-Za-z ]+\)$", "", regex=True)
        in_figures = rest.str.match(IN_FIGURES)
        times = times.fillna(in_utc(rest[in_figures], format="mixed", dayfirst=day_first))
        times = times.fillna(in_utc(rest[~in_figures].map(plain), format="mixed"))
    times = times.where(times.between(EARLIEST, LATEST))
    return pd.Series(times.reindex(codes).values, column.index)


def in_utc(values: pd.Series, **how: object) -> pd.Series:
    times = pd.to_datetime(values, errors="coerce", utc=True, **how)
    return times.dt.tz_localize(None).astype("datetime64[us]")


def with_offset(match: re.Match[str]) -> str:
    """ "9:00 PST" as "9:00 -0800". pandas knows no such names, and reads GMT+2 as two behind."""
    time, zone, sign, hours, minutes = match.groups()
    if sign:
        return f"{time} {sign}{hours:0>2}{minutes or '00'}"
    return f"{time} {ZONES[zone.upper()]:+03}00" if zone else match[0]


def plain(text: str) -> str | None:
    """ "Reviewed in Spain on 3 de marzo de 2021" as "3 Mar 2021"."""
    if re.match(r"\d{4}[./-]\d{1,2}\b", text):
        return text
    for pattern in WORDED:
        if match := pattern.search(text.lower()):
            month = next(name for name, start in MONTHS.items() if re.match(start, match["month"]))
            day = re.sub("[^0-9]", "", match["day"]) or 1
            time = match["time"] or match.groupdict().get("early") or ""
            return f"{day} {month} {match['year']} {time}"
    return None
