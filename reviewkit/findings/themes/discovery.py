"""From clauses to named themes: complaints, praise, and the clauses that speak for each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.preprocessing import normalize

from reviewkit.data.arrays import Array
from reviewkit.findings.themes.groups import FEWEST, NONE, Groups, find_groups, given_groups
from reviewkit.findings.themes.pockets import centre_of, find_pockets
from reviewkit.findings.themes.subjects import Subjects, roots

MOST_THEMES, MOST_COMMON, MOST_POCKETS, MOST_PRAISE = 25, 22, 6, 8
KNOWN = 0.75  # The cosine at which a pocket is a theme that was found already.
EXAMPLES = 8
UNTIDY = r'[\d#@"“(*\\:]|(?i:^(?:so|because|which|when|if|not only|to)\b|\b(?:of|is|to|the|and)$)'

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
    groups = find_groups(table, X, is_english)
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
    groups = find_groups(table.assign(shortfall=0), X, subjects.clauses.is_english)
    return named(subjects, table, X, groups.first(MOST_PRAISE))


def one_side(subjects: Subjects, reviews: pd.DataFrame, side: int) -> tuple[pd.DataFrame, Array]:
    """The complaints or the praise that names something, and its vectors."""
    clauses = subjects.clauses
    table = clauses.table.assign(specific=subjects.specific, telling=subjects.telling)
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
    """A theme is named by a short, central, outspoken clause, and quoted by longer ones."""
    parts, examples, words = [no_themes().mentions], dict(given or {}), Examples()
    nearest = groups.assign(X, table["standing"].to_numpy())
    for number, members in table.groupby(table["pocket"].where(table["pocket"] != NONE, nearest)):
        if number == NONE or (not given and members["row"].nunique() < FEWEST):
            continue
        vectors, texts = X[members.index], members["clause"]
        common = subjects.commonest(texts.tolist())
        if not (common or given or number >= MOST_THEMES) and subjects.clauses.is_english:
            continue  # Clauses with no word in common share only a mood.
        if members["side"].iloc[0] > 0 and any({*common[:2]} & {*w[:2]} for w in words.values()):
            continue  # Praise is much alike, and its list is short.
        merit, letters = typicality(members, vectors), texts.str.len()
        # A wide theme must not be named for one vivid corner of it.
        usual = [set(roots(word)) for word in common[:2]]
        merit += texts.map(roots).map(lambda said, u=usual: 0.2 * sum(w <= {*said} for w in u))
        best = (merit - outside(letters, 18, 42) / 80).idxmax()
        name = (
            list(given)[number] if given else texts[best][:1].upper() + texts[best][1:].rstrip(".")
        )
        # A quote must bear out the name, and add something to it.
        merit += 0.9 * (vectors @ (subjects.of([name])[0] if given else X[best])).clip(max=0.8)
        merit += 0.4 * members["specific"]
        merit -= outside(letters, 42, 110) / 70 + (texts.str.lower() == name.lower())
        quotes = members.loc[merit.sort_values(ascending=False, kind="stable").index]
        parts.append(quotes[["row", "clause"]].assign(theme=name))
        words[name] = common
        if not given:
            central = (vectors @ groups.centres[groups.themes == number].T).argmax(axis=0)
            phrases = [name, *members["clause"].iloc[central], *quotes["clause"][:2]]
            examples[name] = list({p.lower(): p for p in phrases}.values())[:EXAMPLES]
    return Themes(pd.concat(parts, ignore_index=True), examples, words)


def typicality(members: pd.DataFrame, vectors: Array) -> pd.Series:
    """High for a clause that is central, outspoken, in the theme's usual words, and whole."""
    centre = normalize([np.average(vectors, axis=0, weights=members["weight"])])[0]
    texts = members["clause"]
    said = texts.map(roots).explode().dropna()
    usual = said.map(said.value_counts() / len(texts)).astype(float) ** 0.5
    usual = (usual.groupby(level=0).sum() / (usual.groupby(level=0).size() + 1)).reindex(
        texts.index
    )
    merit = (
        vectors @ centre
        + 0.2 * members["specific"]
        + 0.12 * members["side"] * (members["stars"] + 1.5 * members["counted"])
    )
    merit += 0.08 * members["telling"].clip(upper=2) + 0.8 * usual.fillna(0)
    merit += 0.1 * members["weight"]
    merit -= 0.15 * (texts.str.contains(UNTIDY) | texts.str.isupper())
    # Of the likely ones, prefer what many others say in nearly the same way.
    likely = np.argsort(-merit.to_numpy(), kind="stable")[:500]
    echoes = np.zeros(len(merit))
    echoes[likely] = np.sort(vectors[likely] @ vectors.T, axis=1)[:, -20:].mean(axis=1)
    return merit + 1.2 * echoes


def outside(sizes: pd.Series, low: int, high: int) -> pd.Series:
    return (sizes - sizes.clip(low, high)).abs()
