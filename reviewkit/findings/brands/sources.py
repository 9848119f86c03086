"""The labelled data, tidied and split. `data/README.md` has its credit and terms."""

from functools import cache
from pathlib import Path

import ftfy
import numpy as np
import pandas as pd
import regex
from scipy.sparse import vstack
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer

from reviewkit.data.arrays import Array
from reviewkit.data.corpus import SEED
from reviewkit.data.downloads import Download, Url, fetch
from reviewkit.findings.brands.cleaning import tidy, untagged

SIGNS = {"negative": -1, "neutral": 0, "positive": 1}
NEAR_COPY = 0.8  # The least cosine between the TF-IDF rows of two texts that count as one.
COMPARED_AT_ONCE = 500  # Texts. The cosines of all pairs would not fit in memory.


def registry() -> dict[str, Download]:
    """`registry.txt` has a line for each file: its name, its checksum and its pinned address."""
    lines = map(str.split, Path(__file__).with_name("registry.txt").read_text().splitlines())
    return {
        name: Download(name, checksum.removeprefix("sha256:"), Url(address))
        for name, checksum, address in lines
    }


def path(name: str) -> Path:
    return fetch(registry()[name])


def sheet(name: str) -> pd.DataFrame:
    return pd.read_excel(path(f"bridgei2i_{name}.xlsx"), engine="calamine")


@cache
def tweets() -> pd.DataFrame:
    """`mobile` is 1 for a tweet about mobile technology."""
    rows = sheet("tweets").rename(columns={"Tweet": "text", "Mobile_Tech_Tag": "mobile"})
    return with_split(rows, validation=0.2, test=0.3)


@cache
def articles() -> pd.DataFrame:
    """Each has `mobile` too. Its `document` is its `headline` and then its `text`."""
    rows = pd.concat([sheet("articles_mobile"), sheet("articles_other")], ignore_index=True)
    # Some headlines follow a menu item of the site, and a written "\n".
    headlines = rows["Headline"].astype(str).str.replace(r"^.*\\n\s{2,}", "", regex=True)
    rows["headline"] = headlines.map(tidy).map(untagged).str.replace("\n", " ")
    rows = rows.assign(text=rows["Text"].astype(str), mobile=rows["Mobile_Tech_Flag"])
    rows = with_split(rows, validation=0.2, test=0.3)
    rows["text"] = rows["text"].map(untagged)
    return rows.assign(document=rows["headline"] + "\n" + rows["text"])


@cache
def phinc() -> pd.DataFrame:
    """Hinglish posts in `text`, and their translations in `english`."""
    rows = pd.read_csv(path("phinc.csv"), header=0, names=["text", "english"]).dropna()
    rows["english"] = rows["english"].map(tidy)
    return with_split(rows, validation=0.11, test=0.11)


@cache
def sentimix() -> pd.DataFrame:
    """Hinglish tweets. The files have a token a line, under the tweet's number and its label."""
    answers = pd.read_csv(path("sentimix_test_labels.csv"), dtype=str).set_index("Uid")["Sentiment"]
    rows = []
    for split in ("train", "test"):
        content = path(f"sentimix_{split}.txt").read_text("utf-8")
        for block in regex.split(r"(?m)^meta\t(?=\d)", content)[1:]:
            (number, *label), *lines = (line.split("\t") for line in block.split("\n"))
            text = " ".join(ftfy.fix_encoding(line[0]) for line in lines)  # Emoji are garbled.
            rows.append((text, SIGNS[label[0] if label else answers[number]], split))
    table = pd.DataFrame(rows, columns=["text", "sentiment", "split"])
    # Their tokenizer cut up links and handles.
    texts = table["text"].str.replace(r"\bhttps?\b.*?(?:co / \w+|$)", "", regex=True)
    table["text"] = texts.str.replace(r"@ (?:_+ )?\w+(?: _+ \w+)*", "", regex=True)
    return with_split(table, validation=0.1)


@cache
def targeted_tweets() -> pd.DataFrame:
    """The files have three lines a tweet: its text with "$T$" for a name, that name, its label."""
    parts = []
    for split in ("train", "test"):
        lines = path(f"targeted_tweets_{split}.txt").read_text("utf-8").strip().split("\n")
        columns = {"text": lines[::3], "sentiment": map(int, lines[2::3]), "split": split}
        parts.append(pd.DataFrame(columns))
    table = pd.concat(parts, ignore_index=True)
    # Their tokenizer renamed brackets and cut up contractions.
    texts = table["text"].replace({"-LRB-": "(", "-RRB-": ")", " ` ": "'"}, regex=True)
    table["text"] = texts.str.replace(r" (n't|'(?:[smd]|re|ve|ll))\b", r"\1", regex=True)
    return with_split(table, validation=0.12)


def known(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that a model may learn from. The appendix scores it on the others."""
    return rows[rows["split"] != "test"]


def with_split(rows: pd.DataFrame, validation: float, test: float = 0) -> pd.DataFrame:
    """Tidy the texts, keep one of each group of near-copies, and hold out these shares at random.

    An official test set stays whole, and its near-copies leave the training rows.
    """
    rows = rows.assign(text=rows["text"].map(tidy), split=rows.get("split", "train"))
    rows = rows.sort_values("split", kind="stable")  # Test rows first, so that they are kept.
    repeats = pd.Series(near_copies(rows["text"].map(untagged))).duplicated().to_numpy()
    rows = rows[~repeats | (rows["split"] == "test")].sample(frac=1, random_state=SEED)
    free = rows["split"] == "train"
    place = free.cumsum() / free.sum()
    sides = [~free | (place <= test), place <= test + validation]
    rows["split"] = np.select(sides, ["test", "validation"], "train")
    return rows.reset_index(drop=True)


def near_copies(texts: pd.Series) -> Array:
    """A number for each text, which it shares with those that have nearly the same words."""
    word = r"[\w\u0900-\u0963]+"  # Python's \w leaves out Hindi's vowel signs.
    X = TfidfVectorizer(token_pattern=word, binary=True).fit_transform(texts)
    starts = range(0, len(texts), COMPARED_AT_ONCE)
    alike = vstack([X[start : start + COMPARED_AT_ONCE] @ X.T >= NEAR_COPY for start in starts])
    return connected_components(alike, directed=False)[1]
