"""Do the themes match the reasons that people labelled, and do two halves of a corpus agree?"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.preprocessing import normalize

from benchmarks.brief.steps import read
from reviewkit.data.arrays import Array
from reviewkit.findings.briefing import marks
from reviewkit.findings.costs import stars_lost
from reviewkit.findings.themes.discovery import MOST_THEMES, complaints
from reviewkit.findings.themes.subjects import Subjects

LEFT_OUT = ["Can't Tell", "Damaged Luggage", "longlines"]  # One says nothing, and two are rare.
SPLITS, TOP = 2, 5


def against_labels(tweets: pd.DataFrame) -> pd.DataFrame:
    """Every system is given the text of the tweets that have a reason, and no label."""
    tweets = tweets.dropna(subset="negativereason").rename_axis("position").reset_index()
    reviews, subjects = read(tweets[["text"]])
    found = {"reviewkit": complaints(subjects, reviews).mentions}
    words = TfidfVectorizer(stop_words="english", min_df=3, sublinear_tf=True)
    for count in 15, MOST_THEMES:
        weights = NMF(count, random_state=0).fit_transform(words.fit_transform(tweets["text"]))
        topics = {"row": tweets.index, "theme": weights.argmax(axis=1)}
        found[f"NMF of TF-IDF, {count} topics"] = pd.DataFrame(topics)
    if find_spec("bertopic"):
        found |= bertopic(subjects)
    rows = [
        {"corpus": "airline tweets", "system": name, "themes": mentions["theme"].nunique()}
        | {"mean_f1": mean_f1(tweets, mentions)}
        | {"covered": mentions["row"].nunique() / len(tweets)}
        for name, mentions in found.items()
    ]
    return pd.DataFrame(rows)


def mean_f1(tweets: pd.DataFrame, mentions: pd.DataFrame) -> float:
    """A quarter of the file says which reason a theme stands for, and another quarter is scored.

    The brief's settings were chosen on the other half: the rows at even positions.
    """
    naming, scored = (tweets["negativereason"][tweets["position"] % 4 == n] for n in (1, 3))
    pairs = mentions[["row", "theme"]].drop_duplicates()
    votes = pairs.join(naming, on="row").dropna().groupby("theme")["negativereason"]
    said = pairs["theme"].map(votes.agg(lambda reasons: reasons.mode()[0]))
    reasons = sorted(set(scored) - set(LEFT_OUT))
    scores = [f1_score(scored == r, scored.index.isin(pairs["row"][said == r])) for r in reasons]
    return float(np.mean(scores))


def bertopic(subjects: Subjects) -> dict[str, pd.DataFrame]:
    """On the same complaints and the encoder's same vectors. Install it to have it measured."""
    table = subjects.clauses.table.query("side < 0")
    texts, vectors = table["clause"].tolist(), subjects.clauses.vectors[table.index]
    umap = import_module("umap").UMAP(
        15, 5, "cosine", min_dist=0.0, random_state=0
    )  # Its own, seeded.
    peer = import_module("bertopic").BERTopic(umap_model=umap, language=None).fit(texts, vectors)
    found = {"BERTopic, as it comes": table.assign(theme=peer.topics_)}
    peer.reduce_topics(texts, MOST_THEMES + 1)  # Its outliers count as a topic.
    found[f"BERTopic, reduced to {MOST_THEMES}"] = table.assign(theme=peer.topics_)
    return {name: mentions[mentions["theme"] >= 0] for name, mentions in found.items()}


def halves(name: str, table: pd.DataFrame) -> list[dict[str, Any]]:
    """Two themes agree if each is the other's nearest, among all the themes of the other half."""
    rows = []
    for seed in range(SPLITS):
        shuffled = table.sample(frac=1, random_state=seed)
        near = ranked_centres(shuffled[::2]) @ ranked_centres(shuffled[1::2]).T
        partners = near.argmax(axis=1)[:TOP]
        agree = (partners < TOP) & (near.argmax(axis=0)[partners] == np.arange(len(partners)))
        rows.append({"corpus": name, "reviews": len(table), "seed": seed, "agree": agree.sum()})
    return rows


def ranked_centres(table: pd.DataFrame) -> Array:
    """Each theme's mean vector from the encoder, less that of all the themes; costliest first."""
    reviews, subjects = read(table)
    themes = complaints(subjects, reviews)
    costs = stars_lost(marks(themes, reviews.index), reviews["rating"])["stars_lost"]
    vectors = pd.DataFrame(subjects.clauses.embed(themes.mentions["clause"].tolist()))
    centres = (vectors - vectors.mean()).groupby(themes.mentions["theme"]).mean()
    return normalize(centres.loc[costs.sort_values(ascending=False).index])
