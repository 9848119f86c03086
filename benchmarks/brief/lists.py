"""The brief's two lists: stars that contradict their text, and the reviews to show first."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.brief.steps import encoders, read
from reviewkit.data.arrays import Array
from reviewkit.data.votes import Votes
from reviewkit.evaluation.helpfulness import spearman
from reviewkit.findings.briefing import tidied, with_scaled_ratings
from reviewkit.findings.mismatches import mismatches
from reviewkit.findings.show_first import prior, updated

FIRST, DRAWS, SHARES = 50, 2, (0.1, 0.25, 0.5)


def flipped(name: str, table: pd.DataFrame) -> list[dict[str, Any]]:
    """In 1% of reviews, 1 and 5 stars change places, and 2 and 4. Real slips count as misses."""
    reviews, rows = read(table), []
    for seed in range(DRAWS):
        chosen = (
            reviews[reviews["rating"] != 3].sample(len(reviews) // 100, random_state=seed).index
        )
        stars = reviews["rating"].mask(reviews.index.isin(chosen), 6 - reviews["rating"])
        noisy = with_scaled_ratings(reviews.assign(rating=stars), (1, 5))
        listed = mismatches(noisy, encoders().model, (1, 5))
        assert listed is not None
        lists = {"reviewkit": listed.index}
        if find_spec("cleanlab"):
            lists["cleanlab on TF-IDF"] = noisy.index[cleanlab(noisy)]
        rows += [
            {"corpus": name, "system": system, "seed": seed, "flipped": len(chosen)}
            | {"precision": first[:FIRST].isin(chosen).sum() / FIRST}
            for system, first in lists.items()
        ]
    return rows


def cleanlab(reviews: pd.DataFrame) -> Array:
    """Install it to have it measured."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=3, sublinear_tf=True)
    X, y = words.fit_transform(reviews["document"]), reviews["rating"].to_numpy() - 1
    learner = LogisticRegression(C=4, solver="newton-cg", tol=1e-3)
    chances = cross_val_predict(learner, X, y, cv=3, method="predict_proba")
    find = import_module("cleanlab.filter").find_label_issues
    return find(y, chances, return_indices_ranked_by="self_confidence", n_jobs=1)


def from_some_votes(name: str, table: pd.DataFrame) -> list[dict[str, Any]]:
    """Each vote is seen by chance. The test products' reviews are scored on the unseen votes."""
    reviews, rows = with_scaled_ratings(tidied(table), (1, 5)), []
    helpful, total = (reviews[c].fillna(0).to_numpy(int) for c in ("helpful_votes", "total_votes"))
    for share, seed in ((share, seed) for share in SHARES for seed in range(DRAWS)):
        up, down = np.random.default_rng(seed).binomial([helpful, total - helpful], share)
        seen, left = Votes.of(np.c_[up, up + down]), total - up - down
        expected = prior(reviews, seen)
        orders = {
            "reviewkit": updated(expected, seen),
            "the text and stars alone": expected,
            "Wilson's lower bound": wilson(up, up + down),
        }
        judged = reviews.assign(truth=(helpful - up) / left.clip(1), **orders)
        judged = judged[(left >= 3) & (judged["split"] == "test")].sample(frac=1, random_state=seed)
        products = [p for _, p in judged.groupby("product") if len(p) >= 10]
        for system in orders:
            tops = [p.nlargest(5, system)["truth"].mean() for p in products]
            ranks = np.nan_to_num([spearman(p["truth"], p[system]) for p in products])
            rows.append(
                {"corpus": name, "system": system, "seen": share, "seed": seed}
                | {"products": len(products), "top_five": np.mean(tops), "spearman": ranks.mean()}
            )
    return rows


def wilson(up: Array, total: Array, z: float = 1.96) -> Array:
    spread = z * np.sqrt(up * (total - up) / total.clip(1) + z**2 / 4)
    return (up + z**2 / 2 - spread) / (total + z**2)
