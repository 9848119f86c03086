"""Dates in their usual spellings."""

import re
import warnings

import pandas as pd

from reviewkit.data.errors import DataError
from reviewkit.data.reading.cells import stated

# How each month's name starts in English, Spanish, French, German, Italian and Portuguese.
MONTHS = {
    "Jan": "jan|ene|gen",
    "Feb": "feb|f[eé]v",
    "Mar": "m[aä]r",
    "Apr": "apr|abr|avr",
    "May": "ma[yig]",
    "Jun": "jun|juin|giu",
    "Jul": "jul|juil|lug",
    "Aug": "aug|ago|ao[uû]",
    "Sep": "se[pt]",
    "Oct": "o[cktu]t",
    "Nov": "nov",
    "Dec": "d[eé][cz]|dic",
}
MONTH = rf"(?:{'|'.join(MONTHS.values())})[^\W\d]{{0,7}}\.?"
DAY, GAP = r"\d{1,2}(?:st|nd|rd|th|er|\.)?", r"(?: de |[\s,/-]+)"
CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
OFFSET = r"(?: ?[-+]\d{4}| [-+]\d\d:\d\d)?"
TIME = rf"(?:[\s,]+(?:(?:at|um|à|a las|alle|às|-) )?(?P<time>{CLOCK}{OFFSET}))?"
# Hours ahead of UTC. CST is America's, as in e-mail; IST has too many meanings to be here.
ZONES = {"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1}
ZONES |= {"MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9}
ZONES |= {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "HST": -10, "EST": -5}
ZONES |= {"EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
ZONED = re.compile(
    rf"({CLOCK}) ?\(?({'|'.join(ZONES)}|(?<=:\d\d:\d\d)(?=[-+]))(?: ?([-+])(\d\d?):?(\d\d)?)?\b\)?",
    re.IGNORECASE,
)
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
EARLIEST, LATEST = pd.Timestamp("1970-01-02"), pd.Timestamp("2100-01-01")
AHEAD = pd.Timedelta(days=2)  # To the end of tomorrow, which has begun in some time zones.
UNREADABLE, FUTURE = "dates that could not be read", "dates in the future"


def are_dates(column: pd.Series) -> bool:
    some = column[:200]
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
    parts = (
        column.str.removeprefix("on ").str.extract(IN_FIGURES).set_axis(["a", "mark", "b"], axis=1)
    )
    first, second = (pd.to_numeric(parts[name]) for name in "ab")
    days, months = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
    unclear = (first <= 12) & (second <= 12) & (first != second)
    if days.any() != months.any() or not unclear.any():
        return bool(days.any())
    if not days.any() and (parts["mark"][unclear] == ".").all():
        return True
    example = column[unclear]
    raise DataError(
        f"the date {example.iloc[0][:40]!r} in {unit} {example.index[0]:,} is ambiguous. "
        "Give --date-order dmy or mdy, or --date none."
    )


def parse(column: pd.Series, day_first: bool) -> pd.Series:
    codes, distinct = pd.factorize(column)
    texts = pd.Series(distinct, dtype="str").str[:120]
    texts = texts.str.removeprefix("on ")
    # An offset says all that the zone's name after it does, as in "+0100 CET".
    texts = texts.str.replace(r"( [-+]\d{4}) (?:[A-Z]{2,5}|[-+]\d+)(?: m=.*)?$", r"\1", regex=True)
    numbers = pd.to_numeric(texts.where(texts.str.fullmatch(r"\d{5,19}(\.\d+)?")), errors="coerce")
    # Excel's days, or else seconds since 1970, or thousandths of them, and so on.
    seconds = ((numbers - 25_569) * 86_400).where(numbers < 80_000).round()
    for size in (1, 1e3, 1e6, 1e9):
        seconds = seconds.fillna((numbers / size).where((numbers / size).between(1e8, 4e9)))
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
            return (
                f"{re.sub(r'[^0-9]', '', match['day']) or 1} {month} {match['year']}"
                f" {match['time'] or match.groupdict().get('early') or ''}"
            )
    return None
