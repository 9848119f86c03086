"""Hindi and Hinglish in English words. This is a gloss: the word order stays Hindi."""

from collections import Counter, defaultdict
from functools import cache

import regex

from reviewkit.findings.brands import sources
from reviewkit.findings.brands.cache import cached_arrays
from reviewkit.findings.brands.cleaning import WORD, WORDS, words
from reviewkit.findings.brands.language import DEVANAGARI, romanized

KEPT = 0.3  # A word that its translators kept this often is English already, or a name.
ITERATIONS = 5  # Of expectation-maximisation: the usual number for IBM Model 1.
LEAST_ALIGNED = 0.5  # Two words must have stood for each other about once: this rounds to 1.
BACK_POWER = 0.25  # The reverse direction only has to stop "the" from translating everything.


def gloss(text: str) -> str:
    kept, english = glossary()

    def swapped(word: regex.Match[str]) -> str:
        if word[0].lower() in kept:
            return word[0]
        return english.get(sound(word[0]), word[0])

    fixed = DEVANAGARI.sub(lambda word: WORDS["fixed_glosses"].get(word[0], word[0]), text)
    return WORD.sub(swapped, romanized(fixed))


def sound(word: str) -> str:
    """The same for all of a word's Hinglish spellings, such as "achha", "accha" and "acha"."""
    word = word.lower()
    for spelling, plain in WORDS["same_sounds"].items():
        word = word.replace(spelling, plain)
    return regex.sub(r"(.)\1+", r"\1", word)


@cache
def glossary() -> tuple[set[str], dict[str, str]]:
    """The words that stay as they are, and the English for each other word's `sound`."""
    found = {name: array.tolist() for name, array in cached_arrays("glossary", learn).items()}
    return set(found["kept"]), dict(zip(found["sounds"], found["english"], strict=True))


def learn() -> dict[str, list[str]]:
    rows = sources.known(sources.phinc())
    pairs = list(zip(rows["text"].map(words), rows["english"].map(words), strict=True))
    seen = Counter(word for post, _ in pairs for word in set(post))
    copied = Counter(word for post, english in pairs for word in set(post) & set(english))
    vocabulary = set(seen).union(*(english for _, english in pairs))
    kept = {word for word in vocabulary if copied[word] >= KEPT * seen[word]}
    rests = []
    for post, english in pairs:
        shared = kept.intersection(post, english)  # These explain themselves, so need no aligning.
        hindi = [sound(word) for word in post if word not in shared]
        rests.append((hindi, [word for word in english if word not in shared]))
    best = best_translations([rest for rest in rests if all(rest)])
    return {"kept": sorted(kept), "sounds": list(best), "english": list(best.values())}


def best_translations(pairs: list[tuple[list[str], list[str]]]) -> dict[str, str]:
    """For each Hindi word, the English one that IBM Model 1 finds likely in both directions."""
    from nltk.translate import AlignedSent, IBMModel1  # NLTK is slow to import.

    forth = IBMModel1([AlignedSent(e, h) for h, e in pairs], ITERATIONS).translation_table
    back = IBMModel1([AlignedSent(h, e) for h, e in pairs], ITERATIONS).translation_table
    seen = Counter(word for hindi, _ in pairs for word in set(hindi))
    choices = defaultdict(list)
    for english, row in forth.items():
        for hindi, chance in row.items():
            if chance * seen[hindi] >= LEAST_ALIGNED:
                choices[hindi].append((chance * back[hindi][english] ** BACK_POWER, english))
    return {hindi: max(scored)[1] for hindi, scored in choices.items()}
