"""Do the themes match the reasons that people labelled, and do two halves of a corpus agree?"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from benchmarks.brief.steps import read, themed
from reviewkit.findings.costs import stars_lost
from reviewkit.findings.themes.finding import MOST_THEMES

LEFT_OUT = ["Can't Tell", "Damaged Luggage", "longlines"]  # One says nothing, and two are rare.
SPLITS, TOP = 2, 5


def against_labels(tweets: pd.DataFrame) -> pd.DataFrame:
    """Every system is given the text of the tweets that have a reason, and no label."""
    tweets = tweets.dropna(subset="negativereason").rename_axis("position").reset_index()
    found = {"reviewkit": themed(read(tweets[["text"]]))[0]}
    words = TfidfVectorizer(stop_words="english", min_df=3, sublinear_tf=True)
    for count in 15, MOST_THEMES:
        weights = NMF(count, random_state=0).fit_transform(words.fit_transform(tweets["text"]))
        topics = {"row": tweets.index, "theme": weights.argmax(axis=1)}
        found[f"NMF of TF-IDF, {count} topics"] = pd.DataFrame(topics)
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


def halves(name: str, table: pd.DataFrame) -> list[dict[str, Any]]:
    rows = []
    for seed in range(SPLITS):
        shuffled = table.sample(frac=1, random_state=seed)
        agree = costliest(shuffled[::2]) & costliest(shuffled[1::2])
        rows.append({"corpus": name, "reviews": len(table), "seed": seed, "agree": len(agree)})
    return rows


def costliest(table: pd.DataFrame) -> set[str]:
    reviews = read(table)
    costs = stars_lost(themed(reviews)[1], reviews["rating"])
    return set(costs["stars_lost"].nlargest(TOP).index)
