"""Gather clauses into many small groups, keep those that name something, and join their likes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import py3langid
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from reviewkit.data.arrays import Array, in_parts
from reviewkit.findings.themes.subjects import roots

RUNS, MOST_GROUPS, MOST_CLUSTERED = 4, 55, 15_000
FEWEST = 5  # Reviews in a theme.
# Cosines: of a group's clauses with its centre, of groups in one theme, of a clause that belongs.
TIGHT, SAME, BELONGS = 0.52, 0.68, 0.4
TWINS = 0.73
NONE = -1


@dataclass(frozen=True)
class Groups:
    """The groups' centres, and each one's theme. A vague group draws its likes away from themes."""

    centres: Array
    themes: Array

    def assign(self, X: Array, standing: Array) -> Array:
        """Each clause's theme, or `NONE`. The vaguer a clause, the nearer it must be."""
        found = np.full(len(X), NONE)
        for rows in in_parts(np.arange(len(X)), 10_000) if len(self.themes) else []:
            nearness = X[rows] @ self.centres.T - 0.1 * (self.themes == NONE)
            nearest = self.themes[nearness.argmax(axis=1)]
            bar = BELONGS + 0.4 * (0.7 - standing[rows]).clip(min=0)
            found[rows] = np.where(nearness.max(axis=1) > bar, nearest, NONE)
        return found

    def joined(self, centres: Array, themes: Array) -> "Groups":
        return Groups(np.vstack([self.centres, centres]), np.r_[self.themes, themes])

    def first(self, count: int) -> "Groups":
        return Groups(self.centres, np.where(self.themes < count, self.themes, NONE))


def find_groups(table: pd.DataFrame, X: Array, is_english: bool) -> Groups:
    """Themes are numbered from the weightiest. Several runs of k-means are pooled, so that the
    themes hang little on any one run's luck.
    """
    core = table[(table["standing"] > 0.4) & (table.groupby("clause").cumcount() < 10)]
    core = core.sample(min(len(core), MOST_CLUSTERED), random_state=0)
    if len(core) < 3 * FEWEST:
        return Groups(X[:0], np.zeros(0, int))
    distinct = len(np.unique(X[core.index].round(2), axis=0))
    count = int(min(MOST_GROUPS, np.sqrt(len(core)), distinct))
    centres, facts = [], []
    for seed in range(RUNS):
        means = KMeans(count, n_init=1, max_iter=30, random_state=seed)
        means.fit(X[core.index], sample_weight=core["standing"] * core["weight"])
        found = normalize(means.cluster_centers_)
        for number, group in table.groupby((X @ found.T).argmax(axis=1)):
            centres.append(found[number])
            facts.append(worth(group, X[core.index[means.labels_ == number]], table, is_english))
    pooled, worths = np.array(centres), np.array(facts)
    good, themes = worths > 0, np.full(len(pooled), NONE)
    themes[good] = 0
    if good.sum() > 1:
        themes[good] = fcluster(linkage(pooled[good], "average", "cosine"), 1 - SAME, "distance")
    if good.any():
        themes[good] = without_twins(pooled[good], themes[good], core, X[core.index])
    totals = pd.Series(worths[good]).groupby(themes[good]).agg(["sum", "size"])
    again = totals[totals["size"] >= RUNS / 2]  # What only one run found was its luck.
    ranks = again["sum"].rank(method="first", ascending=False) - 1
    return Groups(pooled, ranks.reindex(themes, fill_value=NONE).to_numpy(int))


def without_twins(centres: Array, themes: Array, core: pd.DataFrame, X: Array) -> Array:
    """Two themes are one if their middles are near, or fairly near and in the same words."""
    numbers, places = np.unique(themes, return_inverse=True)
    if len(numbers) < 2:
        return themes
    middles = normalize([centres[themes == number].mean(axis=0) for number in numbers])
    words = []
    for near in (X @ middles.T > SAME).T:
        counts = core["clause"][near].map(roots).explode().value_counts()
        words.append(set(counts.index[counts > near.sum() / 2]))
    alike = np.array([[bool(a) and 2 * len(a & b) >= len(a | b) for a in words] for b in words])
    distances = (1 - middles @ middles.T - 0.35 * alike).clip(min=0)
    tree = linkage(distances[np.triu_indices(len(numbers), 1)], "complete")
    return fcluster(tree, 1 - TWINS, "distance")[places]


def worth(group: pd.DataFrame, members: Array, table: pd.DataFrame, is_english: bool) -> float:
    """0 for a group that is small, loose, vague, no grievance, or only another language."""
    size = len(members)
    if size < FEWEST or group["row"].nunique() < FEWEST:
        return 0
    alike = (np.square(members.sum(axis=0)).sum() - size) / (size * (size - 1))  # Pair by pair.
    # A novel's sad plot sounds like a complaint, but those who retell it give the usual stars.
    usual = min(0.11, 0.9 * table["shortfall"].mean())
    is_grievance = group["shortfall"].mean() >= usual or usual < 0.03
    is_grievance |= group["height"].mean() < 0.5
    is_named = group["standing"].mean() > 0.55 and (is_grievance or group["specific"].mean() > 0.85)
    if alike < TIGHT**2 or not is_named or (is_english and is_foreign(group["clause"])):
        return 0
    return float(alike * (group["standing"] ** 2 * group["weight"]).sum())


def is_foreign(clauses: pd.Series) -> bool:
    text = " ".join(clauses.drop_duplicates()[:30]).lower()
    return len(text) > 300 and py3langid.classify(text)[0] != "en"


def given_groups(found: Groups, examples: list[Array]) -> Groups:
    """A user's themes. Each takes over the groups that are plainly its own. Far ones stay apart."""
    centres = normalize([vectors.mean(axis=0) for vectors in examples])
    own = np.arange(len(examples))
    nearness = np.column_stack(
        [
            (found.centres @ np.vstack([vectors, centre]).T).max(axis=1)
            for vectors, centre in zip(examples, centres, strict=True)
        ]
    )
    second, best = np.sort(np.pad(nearness, [(0, 0), (1, 0)]), axis=1)[:, -2:].T
    themes = np.where(best > 0.6, nearness.argmax(axis=1), NONE)
    keep = (best < 0.5) | ((themes != NONE) & (best - second > 0.1))
    return Groups(found.centres[keep], themes[keep]).joined(centres, own)
