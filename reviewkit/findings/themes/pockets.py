"""Rare complaints that sit on one product. They are too few for k-means to give them a group."""

import numpy as np
import pandas as pd
from scipy.stats import binom
from sklearn.preprocessing import normalize

from reviewkit.data.arrays import Array, in_parts
from reviewkit.findings.themes.groups import FEWEST, is_foreign

RADII = (0.3, 0.45, 0.6)  # Cosines with one clause.
CHANCE = 0.02  # Of finding any pocket where there is none.
MOST_OF_A_PRODUCT = 3000


def find_pockets(table: pd.DataFrame, X: Array, is_english: bool) -> Array:
    """Their centres, the gravest first.

    Round each clause, count the like clauses of other reviews. Too many from its own product
    make a pocket, where "too many" allows for every clause and radius that was tried.
    """
    table = table[(table["standing"] > 0.5) & table["product"].notna()]
    table = table.groupby("product").head(MOST_OF_A_PRODUCT)
    everyone, found = X[table.index], []
    for _, own in table.groupby("product"):
        if len(own) < FEWEST or len(own) == len(table):
            continue
        near = X[own.index] @ X[own.index].T
        rows = own["row"].to_numpy()
        starts = np.flatnonzero(np.diff(rows, prepend=-1))
        by_review = np.maximum.reduceat(np.where(rows[:, None] == rows, -1, near), starts, axis=1)
        inside = np.array([(by_review > radius).sum(axis=1) for radius in RADII])
        elsewhere = everyone[(table["product"] != own["product"].iloc[0]).to_numpy()]
        for seeds in in_parts(np.flatnonzero(inside[0] >= FEWEST - 1), 200):
            far = X[own.index[seeds]] @ elsewhere.T
            outside = np.array([(far > radius).sum(axis=1) for radius in RADII])
            ours, share = inside[:, seeds], len(own) / len(table)
            chances = binom.sf(ours - 1, ours + outside, share)
            chances[ours * (1 - share) < 4 * outside * share] = 1
            for at in np.flatnonzero(chances.min(axis=0) < CHANCE / len(RADII) / len(table)):
                members = own[near[seeds[at]] > RADII[chances[:, at].argmin()]]
                if grave := gravity(members):
                    found.append((grave * np.log(-np.log(chances[:, at].min() + 1e-300)), members))

    centres = X[:0]
    for _, members in sorted(found, key=lambda pocket: -pocket[0]):
        centre = normalize(X[members.index].mean(axis=0, keepdims=True))
        is_new = not (centres @ centre.T > 0.5).any()
        if is_new and not (is_english and is_foreign(members["clause"])):
            centres = np.vstack([centres, centre])
    return centres


def gravity(members: pd.DataFrame) -> float:
    """0 unless it is plainly a fault, or costs stars. Much else is peculiar to one product."""
    specific, stars, shortfall = (members[c].mean() for c in ("specific", "stars", "shortfall"))
    is_grave = specific > 0.75 or (shortfall > 0.25 and specific > 0.6)
    return float(is_grave * specific * (3 - stars) * (1 + max(shortfall, 0)))
