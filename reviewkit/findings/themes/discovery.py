"""Find the faults that the catalogue lacks, among the complaints that it leaves over."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from reviewkit.findings.themes.file import Theme, bundled
from reviewkit.findings.themes.likeness import ALIKE, STEM, Likeness, SentenceEncoders
from reviewkit.findings.themes.phrases import common_elsewhere, empty_words, words_in
from reviewkit.text.lexicon import lexicon
from reviewkit.text.sharing import FEWEST_SHARING

NAME = "Complaints that mention “{}”"
MOST_COMPARED = 6000  # Complaints. Each is compared with all the others, so memory grows fast.


def discover(left: pd.DataFrame, clauses: pd.DataFrame, encoders: SentenceEncoders) -> list[Theme]:
    """A theme for each crowd of like complaints among those `left`, if they share a word."""
    telling = words_of_fault(clauses)
    left = left.loc[[not telling.isdisjoint(words_in(clause)) for clause in left["clause"]]]
    themes: dict[str, Theme] = {}
    for is_foreign, group in left.groupby("is_foreign"):
        group = group.sample(min(len(group), MOST_COMPARED), random_state=0)
        texts = group["clause"].tolist()
        is_near = Likeness(texts, encoders, bool(is_foreign))(texts) >= ALIKE
        sizes = is_near.sum(axis=1)
        is_free = np.ones(len(texts), dtype=bool)
        for centre in np.argsort(-sizes, kind="stable"):
            members = np.flatnonzero(is_near[centre] & is_free)
            if is_free[centre] and len(members) >= FEWEST_SHARING:
                is_free[members] = False
                if theme := named(group.iloc[members], telling):
                    before = themes.get(theme.name, Theme(theme.name, ())).wordings
                    themes[theme.name] = Theme(theme.name, (before + theme.wordings)[:20])
    return list(themes.values())


def named(members: pd.DataFrame, telling: set[str]) -> Theme | None:
    """By the word that most of its reviews share. The clauses that hold it are its wordings."""
    counts = counted(members.groupby("row")["clause"].agg(" ".join))
    word = max(sorted(telling & set(counts)), key=counts.__getitem__)
    if counts[word] < max(FEWEST_SHARING, members["row"].nunique() / 2):
        return None
    wordings = (clause for clause in members["clause"].unique() if word in words_in(clause))
    return Theme(NAME.format(word), tuple(wordings))


def word_of(theme: Theme) -> str | None:
    """The word that it is named by, if it is a discovered theme."""
    found = re.fullmatch(NAME.format("(.+)"), theme.name)
    return found[1] if found else None


def holds_word(clauses: pd.Series, theme: Theme) -> pd.Series:
    return clauses.str.lower().str.contains(str(word_of(theme))[:STEM], regex=False)


def is_true_to_name(theme: Theme, mentions: pd.DataFrame) -> bool:
    """Whether three in four of a discovered theme's clauses do hold its word."""
    said = mentions["clause"][mentions["theme"] == theme.name]
    return bool(holds_word(said, theme).mean() >= 3 / 4)


def words_of_fault(clauses: pd.DataFrame) -> set[str]:
    """Words that are five times as common in complaints as in other clauses, and no mere verdict.

    The name of a brand or of a product is common in both. The catalogue's usual words are left out.
    """
    complaints, others = (clauses["clause"][clauses["is_complaint"] == side] for side in (1, 0))
    inside, outside = counted(complaints), counted(others)
    vague = {word for theme in bundled("no_fault") for word in words_in(" ".join(theme.wordings))}
    listed = counted(wording for theme in bundled("catalogue") for wording in theme.wordings)
    vague |= {word for word, count in listed.items() if count >= FEWEST_SHARING}
    vague |= empty_words() | common_elsewhere(1500)
    vague |= {word for word, mood in lexicon().items() if abs(mood) > 1}
    return {
        word
        for word, count in inside.items()
        if count * len(others) >= 5 * outside[word] * len(complaints)
        and word not in vague
        and word.isalpha()
    }


def counted(texts: Iterable[str]) -> Counter[str]:
    """How many of the texts hold each word."""
    return Counter(word for text in texts for word in set(words_in(text)))
