"""The one rule that gives a complaint its themes. It sees only the clause and the themes.

A quick look at a clause's words comes first, and spares the encoders about half of their work.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd
from scipy.linalg import lu_factor, lu_solve, solve
from sklearn.feature_extraction.text import TfidfVectorizer

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.progress import stage
from reviewkit.findings.themes.complaints import COMPLAINT, PLAIN_PRAISE, with_complaints
from reviewkit.findings.themes.discovery import holds_word, word_of
from reviewkit.findings.themes.file import Theme, bundled
from reviewkit.findings.themes.likeness import ALIKE, Encoders, Likeness, terms

# Scores. The first is enough for a harsh complaint. Above the second, nearly all matches are right.
LIKELY, SURE = 0.18, 0.42
RIDGE = 0.3  # Wordings overlap, so no single one is to be fitted exactly.
AT_ONCE = 500  # Clauses, so that their likenesses stay in the processor's cache.
MENTIONS = pd.DataFrame({"row": [0], "theme": [""], "clause": [""], "match": [0.0]})[:0]


# The score that a clause needs rises with the stars that the stack counts in it. These keep about
# 19 of 20 of the mentions that reading every clause would find.
HARSHEST, NEEDED_IF_MILD = 1.25, 0.26
AND = re.compile(r"(?i),\s|\s(?:and|&|y|et|und|og)\s")


def match(candidates: pd.DataFrame, themes: list[Theme], encoders: Encoders) -> pd.DataFrame:
    """The `row`, `theme`, `clause` and `match` of each complaint that has one of these themes.

    A clause goes to the theme that scores highest for it. The catalogue's other faults compete
    too, and so do clauses that name no fault, so a clause is not forced on the nearest of a few.
    A mild clause may only name a topic, and a part has lost its context. So those must be surer.
    """
    table = worth_reading(candidates, themes)
    if table.empty or not themes:
        return MENTIONS
    with stage():
        with stage(0.65):
            rivals = by_name(with_rivals(by_name(themes), encoders))
            table = nearest(table, rivals, encoders)
        table = table[table["theme"].isin([theme.name for theme in themes])]
        table = with_complaints(
            table[table["match"] >= np.where(table["is_part"], SURE, LIKELY)], encoders
        )
    needed = np.interp(table["stars"], [COMPLAINT / 2, COMPLAINT], [LIKELY, SURE])
    found = table[table["is_complaint"] & (table["match"] >= needed)]
    found = found.sort_values("match", ascending=False, kind="stable")
    found = found.drop_duplicates(["row", "theme", "clause"], ignore_index=True)
    return found[MENTIONS.columns].astype(MENTIONS.dtypes)


def by_name(themes: list[Theme]) -> list[Theme]:
    """In one order, or the order of a themes file would move the sums."""
    return sorted(themes, key=lambda theme: theme.name)


def with_rivals(themes: list[Theme], encoders: Encoders) -> list[Theme]:
    """These themes, and then the rest of the catalogue and of the clauses that name no fault.

    A user's theme takes over the like wordings of a fault that it surely means. So a narrow theme
    stays narrow. One that is like the fault's very name takes them all.
    """
    known = by_name(bundled("catalogue") + bundled("no_fault"))
    own = [
        (at, text) for at, each in enumerate(themes) if each not in known for text in each.examples
    ]
    names = {theme.name for theme in themes}
    themes, rivals = list(themes), [each for each in known if each not in themes]
    if not own:
        return themes + rivals
    owners, texts = np.array([at for at, _ in own]), [text for _, text in own]
    found = scores(texts, known, encoders, is_foreign=False)
    meant = np.where(found.max(axis=1) >= SURE, found.argmax(axis=1), -1)
    for fault in (known[number] for number in np.unique(meant[meant >= 0])):
        if fault not in rivals:
            continue
        near = Likeness(fault.examples, encoders, is_foreign=False)(texts)
        is_taken, takers = near.max(axis=0) >= ALIKE, owners[near.argmax(axis=0)]
        is_taken |= is_taken[0]
        for wording, at in compress(zip(fault.examples, takers, strict=True), is_taken):
            themes[at] = replace(themes[at], wordings=(*themes[at].wordings, wording))
        rivals.remove(fault)
        if not is_taken[0]:
            rivals.append(replace(fault, wordings=tuple(compress(fault.wordings, ~is_taken[1:]))))
    # A rival must not pass for a user's theme of the same name.
    return themes + [replace(r, name=f"{r.name}.") if r.name in names else r for r in rivals]


def nearest(table: pd.DataFrame, themes: Sequence[Theme], encoders: Encoders) -> pd.DataFrame:
    """With the best `theme` for each text, and its score, `match`."""
    table, names = table.assign(theme="", match=0.0), np.array([theme.name for theme in themes])
    for is_foreign, group in table.groupby("is_foreign"):
        codes, texts = pd.factorize(group["text"])
        with stage(len(group) / len(table)):
            found = scores(texts.tolist(), themes, encoders, bool(is_foreign))
        table.loc[group.index, "theme"] = names[found.argmax(axis=1)[codes]]
        table.loc[group.index, "match"] = found.max(axis=1)[codes]
    return table


def scores(
    texts: list[str], themes: Sequence[Theme], encoders: Encoders, is_foreign: bool
) -> Array:
    """A row for each text and a column for each theme: near 1 for its wordings, 0 far from them."""
    likeness, weights = fitted(tuple(themes), encoders, is_foreign)
    owners = np.repeat(range(len(themes)), [len(theme.examples) for theme in themes])
    excluders = np.repeat(range(len(themes)), [len(theme.excluded) for theme in themes])
    encoders.vectors(texts, is_foreign)  # All at once is quicker than a part at a time.
    found = []
    for part in in_parts(texts, AT_ONCE):
        near, forbidden = np.split(likeness(part), [len(owners)], axis=1)
        found.append(near**2 @ weights)
        for number in np.unique(excluders):
            nearest_excluded = forbidden[:, excluders == number].max(axis=1)
            found[-1][nearest_excluded >= near[:, owners == number].max(axis=1), number] = 0
    return np.vstack(found)


def fitted(
    themes: tuple[Theme, ...], encoders: Encoders, is_foreign: bool
) -> tuple[Likeness, Array]:
    """Kernel ridge regression, taught by the wordings, with a row of weights for each.

    It learns that "sleeves" says nothing of whether they are long or tight.
    """
    if (themes, is_foreign) not in encoders.fits:
        wordings = [wording for theme in themes for wording in theme.examples]
        excluded = [wording for theme in themes for wording in theme.excluded]
        owners = np.repeat(range(len(themes)), [len(theme.examples) for theme in themes])
        with stage(0.05):
            likeness = Likeness(wordings + excluded, encoders, is_foreign)
        # Squared, so that many wordings that are a little alike count less than one that is close.
        kernel = likeness(wordings)[:, : len(wordings)] ** 2
        kernel[np.diag_indices_from(kernel)] += RIDGE
        weights = lu_solve(lu_factor(kernel), np.eye(len(themes), dtype=np.float32)[owners])
        encoders.fits[themes, is_foreign] = likeness, weights
    return encoders.fits[themes, is_foreign]


def candidates(clauses: pd.DataFrame) -> pd.DataFrame:
    """A row for the `text` of each doubtful clause, and for each part of an "X and Y".

    `sounds_like_fault` is by a ridge regression from its words to the catalogue's faults.
    """
    whole = clauses[clauses["may_complain"]]
    parts = whole.assign(text=whole["clause"].map(AND.split), is_part=True).explode("text")
    parts = parts[(parts["text"] != parts["clause"]) & (parts["text"].str.strip() != "")]
    table = pd.concat([whole.assign(text=whole["clause"], is_part=False), parts], ignore_index=True)
    tfidf, weights = word_model(tuple(bundled("catalogue")), tuple(bundled("no_fault")))
    scores = [
        (tfidf.transform(some) @ weights).max(axis=1) for some in in_parts(table["text"], 10_000)
    ]
    needed = np.interp(table["stack_stars"], [HARSHEST, PLAIN_PRAISE], [0, NEEDED_IF_MILD])
    needed[table["is_part"]] = NEEDED_IF_MILD
    return table.assign(sounds_like_fault=np.concatenate([[], *scores]) >= needed)


def worth_reading(table: pd.DataFrame, themes: Sequence[Theme]) -> pd.DataFrame:
    """Those of the `candidates` that may have one of these themes.

    Words tell nothing of a clause in another language. Nor do they tell enough of a theme that a
    user has worded, which may have just one example.
    """
    listed = {wording for theme in bundled("catalogue") for wording in theme.wordings}
    wanted = table["is_foreign"] | table["sounds_like_fault"]
    for theme in themes:
        if word_of(theme):
            wanted |= holds_word(table["text"], theme)
        elif not listed.issuperset(theme.wordings):
            return table
    return table[wanted]


@cache
def word_model(
    faults: tuple[Theme, ...], others: tuple[Theme, ...]
) -> tuple[TfidfVectorizer, Array]:
    """Each term's weight for each fault."""
    themes, tfidf = faults + others, TfidfVectorizer(analyzer=terms, binary=True, dtype=np.float32)
    X = tfidf.fit_transform([wording for theme in themes for wording in theme.examples])
    owners = np.repeat(range(len(themes)), [len(theme.examples) for theme in themes])
    targets = np.eye(len(themes), len(faults), dtype=np.float32)[owners]
    kernel = (X @ X.T).toarray() + np.eye(len(owners), dtype=np.float32)
    return tfidf, X.T @ solve(kernel, targets, assume_a="pos")
