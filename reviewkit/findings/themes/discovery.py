"""From clauses to named themes: complaints, praise, and the clauses that speak for each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from reviewkit.data.arrays import Array
from reviewkit.findings.themes.groups import FEWEST, NONE, Groups, find_groups, given_groups
from reviewkit.findings.themes.pockets import centre_of, find_pockets
from reviewkit.findings.themes.subjects import Subjects
from reviewkit.findings.themes.voices import Voices
from reviewkit.text.sharing import FEWEST_SHARING

MOST_THEMES, MOST_COMMON, MOST_POCKETS, MOST_PRAISE = 25, 22, 6, 8
KNOWN = 0.75  # The cosine at which a pocket is a theme that was found already.
EXAMPLES = 8

Examples = dict[str, list[str]]


@dataclass(frozen=True)
class Themes:
    """`mentions` has a `row`, `theme` and `clause` for each clause, a theme's best quotes first."""

    mentions: pd.DataFrame
    examples: Examples
    words: dict[str, list[str]]


def no_themes() -> Themes:
    return Themes(pd.DataFrame(columns=["row", "theme", "clause"]).astype({"row": int}), {}, {})


def complaints(subjects: Subjects, reviews: pd.DataFrame, given: Examples | None = None) -> Themes:
    """`reviews` has each one's `height` on the scale. The unhappy ones shape the themes most."""
    table, X = one_side(subjects, reviews, -1)
    is_english = subjects.clauses.is_english
    groups = find_groups(table, X, subjects.has(table["clause"]), is_english)
    if given:
        groups = given_groups(groups, [subjects.of(phrases) for phrases in given.values()])
        return named(subjects, table, X, groups, given)
    known = groups.centres[groups.first(MOST_COMMON).themes != NONE]
    pockets = find_pockets(table, X, is_english)
    pockets = [p for p in pockets if not (known @ centre_of(X[p]) > KNOWN).any()][:MOST_POCKETS]
    groups = groups.first(min(MOST_COMMON, MOST_THEMES - len(pockets)))
    for number, pocket in reversed(list(enumerate(pockets, MOST_THEMES))):
        groups = groups.joined(centre_of(X[pocket])[None], np.array([number]))
        table.loc[pocket, "pocket"] = number
    return named(subjects, table, X, groups)


def praise(subjects: Subjects, reviews: pd.DataFrame) -> Themes:
    """Of the reviews that were read in full."""
    table, X = one_side(subjects, reviews, 1)
    has = subjects.has(table["clause"])
    groups = find_groups(table.assign(shortfall=0), X, has, subjects.clauses.is_english)
    return named(subjects, table, X, groups.first(MOST_PRAISE))


def one_side(subjects: Subjects, reviews: pd.DataFrame, side: int) -> tuple[pd.DataFrame, Array]:
    """The complaints or the praise that names something, and its vectors."""
    clauses = subjects.clauses
    table = clauses.table.assign(specific=subjects.specific)
    table = table[(table["side"] == side) & (table["specific"] > 0)]
    if side > 0:  # Kind words in an unhappy review are often sarcasm.
        table = table[table["row"].map(reviews["height"]) > 0.6]
    if table.empty:
        X = subjects.of(["-"])[:0]
    else:
        X = subjects.of(table["clause"].tolist(), clauses.vectors[table.index])
    # Talk of novels is all vaguer than talk of kettles, so a clause stands among its file's own.
    odds = logit(table["specific"].clip(1e-4, 1 - 1e-4))
    heights = table["row"].map(reviews["height"]).astype(float)
    return table.assign(
        standing=expit(odds + np.clip(0.7 - odds.median(), 0, 2.5)),
        pocket=NONE,
        height=heights,
        weight=np.interp(heights, [0.25, 1], [1, 0.15 if side < 0 else 1]),
        shortfall=reviews["height"].mean() - heights,
        product=table["row"].map(reviews["product"]) if "product" in reviews else None,
    ).reset_index(drop=True), X


def named(
    subjects: Subjects, table: pd.DataFrame, X: Array, groups: Groups, given: Examples | None = None
) -> Themes:
    """Each clause joins its pocket or its nearest group. Then each theme gets a name and quotes."""
    parts, examples, words = [no_themes().mentions], dict(given or {}), Examples()
    nearest = groups.assign(X, table["standing"].to_numpy())
    for number, members in table.groupby(table["pocket"].where(table["pocket"] != NONE, nearest)):
        if number == NONE or (not given and members["row"].nunique() < FEWEST):
            continue
        vectors, common = X[members.index], subjects.commonest(members["clause"].tolist())
        if members["side"].iloc[0] > 0 and any({*common[:2]} & {*w[:2]} for w in words.values()):
            continue  # Praise is much alike, and its list is short.
        voices = Voices(members, vectors, subjects.has(members["clause"]))
        name = list(given)[number] if given else voices.name()
        quotes = voices.quotes(name, subjects.of([name])[0])
        parts.append(quotes[["row", "clause"]].assign(theme=name))
        texts = members.groupby("row")["clause"].agg(" ".join).str.lower()
        words[name] = [w for w in common if texts.str.contains(w).sum() >= FEWEST_SHARING]
        if not given:
            central = (vectors @ groups.centres[groups.themes == number].T).argmax(axis=0)
            phrases = [name, *members["clause"].iloc[central], *quotes["clause"][:2]]
            examples[name] = list({p.lower(): p for p in phrases}.values())[:EXAMPLES]
    return Themes(pd.concat(parts, ignore_index=True), examples, words)
