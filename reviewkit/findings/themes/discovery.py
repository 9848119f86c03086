"""Find the faults that the catalogue lacks, among the complaints that it leaves over."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from reviewkit.findings.themes.complaints import with_complaints
from reviewkit.findings.themes.file import Theme, bundled
from reviewkit.findings.themes.likeness import ALIKE, STEM, Encoders, Likeness
from reviewkit.findings.themes.phrases import common_elsewhere, filler_words, words_in
from reviewkit.text.lexicon import lexicon
from reviewkit.text.privacy import FEWEST_SHARING

MOST_WORDINGS = 20  # For a theme, about as many as the catalogue gives one.
EVERYDAY_WORDS = 1500  # Of each other language. They are too general to name a fault.
NAME = "Complaints that mention “{}”"
MOST_JUDGED = 2500  # Clauses, which take a few seconds.
# Times as common: in doubtful clauses as in praise, and in complaints as in other clauses.
SUSPECT, TELLING = 2, 5


def discover(clauses: pd.DataFrame, mentions: pd.DataFrame, encoders: Encoders) -> list[Theme]:
    """A theme for each crowd of like complaints that have no mention yet, if they share a word.

    The encoder judges only a sample of the clauses whose words are seldom used in praise.
    """
    is_known = clauses["clause"].isin(mentions["clause"])
    praise, doubtful = (clauses[clauses["may_complain"] == side] for side in (False, True))
    suspect = words_of_fault(doubtful["clause"], praise["clause"], SUSPECT)
    left = holding(clauses[clauses["may_complain"] & ~is_known], suspect)
    left = with_complaints(left.sample(min(len(left), MOST_JUDGED), random_state=0), encoders)
    complaints = pd.concat([clauses[is_known], left[left["is_complaint"]]])
    others = pd.concat([praise, left[~left["is_complaint"]]])
    telling = words_of_fault(complaints["clause"], others["clause"], TELLING) & suspect
    left = holding(left[left["is_complaint"]], telling)
    themes: dict[str, Theme] = {}
    for is_foreign, group in left.groupby("is_foreign"):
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
                    themes[theme.name] = Theme(
                        theme.name, (before + theme.wordings)[:MOST_WORDINGS]
                    )
    return list(themes.values())


def holding(clauses: pd.DataFrame, words: set[str]) -> pd.DataFrame:
    return clauses.loc[[not words.isdisjoint(words_in(clause)) for clause in clauses["clause"]]]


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


def words_of_fault(complaints: pd.Series, others: pd.Series, times: float) -> set[str]:
    """Words that are so many times as common in complaints as in the others, and no mere verdict.

    The name of a brand or of a product is common in both. The catalogue's usual words are left out.
    """
    inside, outside = counted(complaints), counted(others)
    vague = {word for theme in bundled("no_fault") for word in words_in(" ".join(theme.wordings))}
    listed = counted(wording for theme in bundled("catalogue") for wording in theme.wordings)
    vague |= {word for word, count in listed.items() if count >= FEWEST_SHARING}
    vague |= filler_words() | common_elsewhere(EVERYDAY_WORDS)
    vague |= {word for word, mood in lexicon().items() if abs(mood) > 1}
    return {
        word
        for word, count in inside.items()
        if count * len(others) >= times * outside[word] * len(complaints)
        and count >= FEWEST_SHARING
        and word not in vague
        and word.isalpha()
    }


def counted(texts: Iterable[str]) -> Counter[str]:
    """How many of the texts hold each word."""
    return Counter(word for text in texts for word in set(words_in(text)))
