from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from reviewkit.predictor.stack import terms as terms_module
from reviewkit.predictor.stack.phrase_table import PhraseTable
from reviewkit.predictor.stack.scopes import negated, opening
from reviewkit.predictor.stack.terms import Terms
from reviewkit.predictor.stack.training_set import moods, spellings
from reviewkit.text.cleaning import Cleaner, default_tokenizer
from reviewkit.text.lexicon import lexicon
from reviewkit.text.tokenizer import IRREGULAR, NEGATED, WHOLE_WORDS

PARTS = [
    "Do",
    "n't",
    "it",
    "'s",
    "’",
    " ",
    " ",
    "\n",
    "<br>",
    "&amp;",
    "&#39;",
    "&lt;b&gt;",
    ".",
    "—",
]
PARTS += ["www.a.b", "Colour", "😍", "\ud83d", "É", "好", "\xa0", "\x0b", "\0", "_", "im"]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=12).map("".join) | st.text()


def fitted(texts, longest=3, negation=False, scopes=(), times=3):
    terms = Terms(longest, negation, scopes)
    tokens = terms.fit(texts * times, default_tokenizer(), np.arange(len(texts) * times))
    return terms, tokens.part(0, len(texts))


@given(st.lists(TEXTS, max_size=4))
def test_the_study_the_model_and_its_explanations_see_the_same_tokens(texts):
    lists = Cleaner().transform(texts)
    assert lists == [
        [t for group, *_ in default_tokenizer().located(text) for t in group] for text in texts
    ]
    terms, tokens = fitted([*texts, "word"])
    assert default_tokenizer().token_ids(texts, terms.words_).lists() == tokens.lists()[:-1]


def test_fitting_and_scoring_agree_on_every_entry_of_every_table():
    tokenizer = default_tokenizer()
    entries = [*tokenizer.spellings, *tokenizer.spellings.values(), *tokenizer.emoji, *lexicon()]
    entries += [*WHOLE_WORDS, *(f"{verb}nt" for verb in [*NEGATED.split("|"), *IRREGULAR])]
    terms, tokens = fitted(entries, longest=1)
    assert tokenizer.token_ids(entries, terms.words_).lists() == tokens.lists()


@given(st.text("aeiouéèñüçÅ한국ệ ,", max_size=20))
def test_an_accent_reads_the_same_however_it_is_stored(text):
    composed, apart = Cleaner().transform([normalize(form, text) for form in ("NFC", "NFD")])
    assert composed == apart


def test_a_token_is_traced_to_the_word_as_typed():
    text = "I <b>didn&#39;t</b> like www.x.y the COLOUR—😞"
    found = [(" ".join(tokens), text[a:b]) for tokens, a, b in default_tokenizer().located(text)]
    assert found[1] == ("did not", "didn&#39;t")
    assert found[4:] == [("color", "COLOUR"), ("—", "—"), ("disappointed face", "😞")]


@given(st.lists(st.lists(st.sampled_from(["aa", "bb", "cc"]), max_size=9), min_size=1, max_size=9))
def test_terms_equal_scikit_learns_that_three_reviews_share(documents):
    texts = [" ".join(words) for words in [*documents, *[["aa"]] * 3]]
    terms, tokens = fitted(texts, longest=4, times=1)
    counter = CountVectorizer(ngram_range=(1, 4))
    counts = counter.fit_transform(texts).toarray()
    kept = (counts > 0).sum(axis=0) >= 3
    ours = terms.transform(tokens).toarray()[:, 1:]
    assert sorted(map(tuple, ours.T[ours.any(axis=0)])) == sorted(map(tuple, counts.T[kept] > 0))


def test_blocks_and_the_cap_on_words_lose_no_review(monkeypatch):
    monkeypatch.setattr(terms_module, "BLOCK", 2)
    monkeypatch.setattr(terms_module, "MOST_WORDS", 1)
    terms, tokens = fitted(["aa aa", "", "aa bb", "cc", "aa"], longest=1)
    assert terms.transform(tokens).sum(axis=1).A1.tolist() == [1, 0, 2, 1, 1]
    assert terms.any_known(tokens).tolist() == [True, False, True, False, True]


@pytest.mark.parametrize("scopes", [(), (opening,)])
def test_every_column_but_the_unknown_words_may_learn(scopes):
    terms, _ = fitted(["aa bb", "aa bb"], scopes=scopes)
    assert terms.trust.shape == (terms.width,)
    assert terms.trust[[0, 1, -1]].tolist() == [0, 1, 0.7]


def test_negation_ends_with_its_clause_or_its_review():
    tokens = Cleaner().token_ids(["It isn't very good, just cheap. Never again", "Lovely", ""])
    words = np.array(list(tokens.vocabulary))[tokens.ids]
    assert words[negated(tokens)].tolist() == ["very", "good", "again"]


def test_the_opening_is_eight_tokens():
    assert opening(Cleaner().token_ids(["a " * 9, "b"])).tolist() == [True] * 8 + [False, True]


def test_families_join_a_typo_to_its_word_and_follow_the_lexicon():
    terms, _ = fitted(["dissapointed kettle"])
    typo, word, kettle = (terms.words_[w] for w in ("dissapointed", "disappointed", "kettle"))
    shared = spellings(terms)
    assert (shared[typo] @ shared[word].T).sum() > 0 == (shared[typo] @ shared[kettle].T).sum()
    good, bad = moods(terms)[[terms.words_["good"], terms.words_["bad"]], :2].toarray()
    assert good[0] / bad[1] == pytest.approx(1.9 / 2.5)


@given(
    st.lists(st.integers(0, 300) | st.integers(0, 2**40), unique=True),
    st.lists(st.integers(0, 300)),
)
def test_the_phrase_table_answers_like_a_dictionary(keys, others):
    asked, numbers = others + keys, {key: number for number, key in enumerate(keys)}
    found = PhraseTable(np.array(keys, np.int64)).find(np.array(asked, np.int64))
    expected = [(at, numbers[key]) for at, key in enumerate(asked) if key in numbers]
    assert list(zip(*found, strict=True)) == expected
