from unicodedata import normalize

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import made_up_reviews

from reviewkit.data.copies import copies
from reviewkit.data.datasets import clothing_split
from reviewkit.data.split import SHARES, split


def test_copies_ignore_case_and_punctuation_but_short_phrases_are_not_copies():
    texts = [
        "It doesn't fit me at all.",
        "IT DOESNT fit me -- at all!",
        "Great",
        "Great",
        "😍",
        "😞",
    ]
    assert copies(pd.DataFrame({"text": texts})).tolist() == [False, True] + [False] * 4


def test_texts_that_differ_in_one_vowel_sign_are_not_copies():
    texts = ["यह फोन बहुत अच्छा है दिन", "यह फोन बहुत अच्छा है दान", "यह फोन बहुत अच्छा है दिन।"]
    assert copies(pd.DataFrame({"text": texts})).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("这个水壶烧水很快，而且很安静。", "这个水壶烧水很快 而且很安静", True),
        ("このケトルはすぐに沸きます。", "このケトルはすぐに沸きます！", True),
        ("กาต้มน้ำนี้เดือดเร็วมากและเงียบ", "กาต้มน้ำนี้เดือดเร็วมากและเงียบ!", True),
        ("Très bon café, je suis ravi", normalize("NFD", "Très bon café, je suis ravi"), True),
        ("这个水壶烧水很快，而且很安静。", "这个水壶烧水很慢，而且很安静。", False),
        ("非常好用", "非常好用", False),
    ],
)
def test_copies_are_found_in_any_script_and_form(first, second, same):
    assert copies(pd.DataFrame({"text": [first, second]})).tolist() == [False, same]


def test_with_a_given_split_only_training_copies_go():
    texts = ["one two three four five"] * 3 + ["six seven eight nine ten"] * 2
    sides = ["train", "test", "validation", "train", "train"]
    removed = copies(pd.DataFrame({"text": texts, "split": sides}))
    assert removed.tolist() == [True, False, False, False, True]


@given(st.lists(st.integers(1, 12), min_size=80, max_size=150), st.integers(0, 99))
def test_no_product_is_on_two_sides_and_the_shares_are_60_20_20(sizes, seed):
    products = [str(number) for number, size in enumerate(sizes) for _ in range(size)]
    reviews = pd.DataFrame({"product": products, "rating": 1})
    result = split(reviews, seed)
    assert result.by_product
    assert result.sides.groupby(reviews["product"]).nunique().max() == 1
    assert result.sides.value_counts(normalize=True).to_dict() == pytest.approx(SHARES, abs=0.05)


def test_the_seed_decides_the_split():
    reviews = made_up_reviews()
    assert split(reviews, 0).sides.equals(split(reviews, 0).sides)
    assert not split(reviews, 0).sides.equals(split(reviews, 1).sides)


def test_reviews_without_a_product_are_not_one_product():
    reviews = pd.DataFrame({"product": ["a"] + [None] * 99, "rating": 1})
    assert split(reviews, 0).sides.value_counts().to_dict() == {
        "train": 60,
        "validation": 20,
        "test": 20,
    }


@pytest.mark.parametrize(("extra", "why"), [({}, "no products"), ({"product": "a"}, "too few")])
def test_without_enough_products_each_rating_is_dealt_and_the_split_says_so(extra, why):
    reviews = pd.DataFrame({"rating": [1] * 10 + [5] * 50 + [3], **extra})
    result = split(reviews, 0)
    counts = pd.crosstab(reviews["rating"], result.sides)[list(SHARES)]
    assert counts.to_numpy().tolist() == [[6, 2, 2], [1, 0, 0], [30, 10, 10]]
    assert why in result.method
    assert not result.by_product


def test_a_given_split_is_kept_and_is_by_product_only_if_it_keeps_them_apart():
    reviews = made_up_reviews()
    apart = reviews.assign(split=split(reviews, 3).sides)
    mixed = reviews.assign(split=(list(SHARES) * 200)[:400])
    assert split(mixed, 0).sides.equals(mixed["split"])
    assert (split(apart, 0).by_product, split(mixed, 0).by_product) == (True, False)


def test_the_default_datas_list_holds_469_products_out():
    sides = clothing_split(pd.Series(map(str, range(1206)))).value_counts()
    assert (sides["validation"], sides["test"]) == (234, 235)
