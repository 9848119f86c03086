import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from reviewkit.data.errors import DataError
from reviewkit.evaluation import text_metrics
from reviewkit.findings.brands import cache, sources, splits, trained
from reviewkit.findings.brands.cleaning import tidy, tokens
from reviewkit.findings.brands.dictionary import Dictionary
from reviewkit.findings.brands.headlines import without_headline
from reviewkit.findings.brands.language import languages
from reviewkit.findings.brands.passages import Passage, passages
from reviewkit.findings.brands.polarity import by_counting
from reviewkit.findings.brands.sources import sentimix
from reviewkit.findings.brands.transliteration import romanized

BRANDS = Dictionary()


def test_cleaning_keeps_the_words_of_tags_and_drops_links():
    post = "RT @Oppo_India: didn't like the colours 😞 #BadPhones https://t.co/x me@vivo.example"
    assert (
        " ".join(tokens([tidy(post)])[0])
        == "oppo india : do not like the color disappoint face bad phone"
    )


@pytest.mark.parametrize(
    ("text", "brands"),
    [
        ("Xioami or Samsnug or Motorolla?", "Xiaomi Samsung Motorola"),
        (
            "#realmeX7Pro #pocom3 #TeamOnePlus @samsungindia #mi11",
            "Realme Poco OnePlus Samsung Xiaomi",
        ),
        ("Galaxy S21, two iPhones and a Pixel 5", "Samsung Apple Google"),
        ("आईफ़ोन और आईफोन, या सैमसंग?", "Apple Samsung"),
        ("Apple is awful", "Apple"),
        ("#samsunggalaxys21 #oneplusnord #shotoniphone @reliancejio", "Samsung OnePlus Apple Jio"),
        ("my apple watch, two Nokias and the jio network", "Apple Nokia Jio"),
        ("It's 5 ultra runs to Reno 5 hours away, said the MI6 chief on Galaxy 3", ""),
        ("accha lg rha hai phone", ""),
        ("my apple phone broke", "Apple"),
        ("𝗦𝗮𝗺𝘀𝘂𝗻𝗴&amp;LG", "Samsung LG"),
        ("I love my Samsung phone and apple pie", "Samsung"),
        ("Apple pie is a great opportunity for the opposition #opportunity2021", ""),
        ("an apple a day, in this realm, far from our galaxy", ""),
        ("It is an honor to use this phone. One plus point is the 48 pixel camera", ""),
        ("See https://samsung.example/nokia", ""),
    ],
)
def test_brands_are_found_and_ordinary_words_are_not(text, brands):
    assert BRANDS.brands(tidy(text)) == brands.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_users_dictionary_replaces_ours(tmp_path, encoding):
    (path := tmp_path / "mine.txt").write_text("# Ours\r\nCafé Zorbo: zed #\r\nC++\r\n", encoding)
    assert Dictionary(path).brands("Samsung, Zed 3 and c++") == ["Café Zorbo", "C++"]


def test_a_users_entries_match_as_people_write_them(tmp_path):
    lines = "boAt?\nNestlé\nMcDonald's\nCoca-Cola\nAcme: rocket#, @acm"
    (path := tmp_path / "mine.txt").write_text(lines, "utf-8")
    found = Dictionary(path).brands("a boat phone, Nestle, McDonalds, CocaCola and rocket 5")
    assert found == ["boAt", "Nestlé", "McDonald's", "Coca-Cola", "Acme"]


@pytest.mark.parametrize("content", ["", "brand,alias\nAcme,acm", "Acme: ?", ": acme"])
def test_a_dictionary_in_another_form_is_refused(tmp_path, content):
    (path := tmp_path / "mine.txt").write_text(content)
    with pytest.raises(DataError, match="Brand: entry"):
        Dictionary(path)


@pytest.mark.parametrize(
    ("text", "samsung", "apple"),
    [
        ("Samsung is great but Apple is awful", "$T$ is great but", Passage("$T$ is awful")),
        ("I love Samsung, hate Apple", "I love $T$ ,", Passage("hate $T$")),
        (
            "Samsung and Apple are good",
            "$T$ and others are good",
            Passage("others and $T$ are good"),
        ),
        (
            "Samsung is big, but slow, and Apple is ok",
            "$T$ is big, but slow, and",
            Passage("$T$ is ok"),
        ),
        ("I hate Samsung, Apple is best", "I hate $T$ ,", Passage("$T$ is best")),
        ("Samsung is bad.Apple is ok", "$T$ is bad.", Passage("$T$ is ok")),
        ("सैमसंग खराब है पर आईफोन अच्छा", "$T$ खराब है पर", Passage("$T$ अच्छा")),
        (
            "Samsung Note 9 and iPhone SE rock",
            "$T$ Note 9 and others SE rock",
            Passage("others Note 9 and $T$ SE rock"),
        ),
        (
            "I love Samsung. It is worse than Apple",
            "I love $T$ . It is worse",
            Passage("$T$ It is worse", True),
        ),
        ("Samsung is better than Apple", "$T$ is better", Passage("$T$ is better", opposite=True)),
    ],
)
def test_each_brand_gets_its_own_part_of_a_text(text, samsung, apple):
    assert passages(text, BRANDS.mentions(text)) == {"Samsung": Passage(samsung), "Apple": apple}


@given(
    st.lists(st.sampled_from(["Apple", "LG", "than", "but", ".", "and", "ok " * 90, "\n", "$T$"]))
)
def test_every_brand_gets_a_short_passage_that_holds_it(parts):
    text = " ".join(parts)
    found = passages(text, BRANDS.mentions(text))
    assert list(found) == BRANDS.brands(text)
    assert all("$T$" in p.text and len(p.text.split()) <= 80 for p in found.values())


def test_counting_minds_negation_in_both_languages():
    assert list(by_counting(["great", "not great", "accha nahi hai", "a phone"])) == [1, -1, -1, 0]


def test_hindi_is_spelled_as_most_people_type_it_or_else_by_rule(social):
    assert romanized(tidy("फोन बहुत खराब है। कमल करना")) == "phone bahut kharab hai. kamal karna"


def test_languages_and_the_gloss(social):
    posts = [
        "yeh phone bahut accha hai",
        "this phone is very great",
        "Nokia फोन अच्छा है",
        "很好",
        "42",
    ]
    found = languages(posts, trained.language_model())
    assert list(found) == ["Hinglish", "English", "Hindi", "other", "other"]
    assert trained.glossary().gloss("Nokia फोन: achha, खराब!") == "Nokia phone: great, awful!"


def test_near_copies_leave_training_and_an_official_test_set_stays_whole():
    base = "one two three four five six seven eight nine ten"
    rows = pd.DataFrame(
        [
            (f"RT @a: {base} https://t.co/1", "train"),
            ("other words", "train"),
            *[(base, "test")] * 2,
        ],
        columns=["text", "split"],
    )
    left = splits.dealt(rows, validation=0).groupby("split")["text"].agg(list)
    assert left.to_dict() == {"test": [base, base], "train": ["other words"]}


def test_a_repeated_headline_is_taken_out():
    text = (
        "Zorbo Z9 launched in India today\nNews: ZORBO Z9, launched in India. It is blue and large,"
        " and costs little."
    )
    assert (
        without_headline(text, "Zorbo Z9 launched in India")
        == "News: It is blue and large, and costs little."
    )


def test_the_sentimix_files_are_read_with_their_emoji_mended(tmp_path, monkeypatch):
    garbled = "😍".encode().decode("latin-1")
    files = {
        "sentimix_train.txt": (
            "meta\t3\tnegative\n@\tO\t\nsam\tHin\t\nmeta\tEng\t\nbura\tHin\t\n\t\t\n"
        ),
        "sentimix_test.txt": (
            f"meta\t7\n{garbled}\tO\nhttps\tEng\n//\tO\nt\tEng\n.\tO\nco\tEng\n/\tO\nx1\tEng\n"
        ),
        "sentimix_test_labels.csv": "Uid,Sentiment\n7,positive\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    monkeypatch.setattr(sources, "path", tmp_path.joinpath)
    rows = sentimix()
    assert (list(rows["text"].str.strip()), list(rows["sentiment"])) == (
        ["meta bura", "😍"],
        [-1, 1],
    )


def test_a_model_is_trained_once_and_again_if_its_file_is_damaged(social):
    made = iter(range(9))
    assert [cache.cached("toy", made.__next__) for _ in range(2)] == [0, 0]
    [path] = social.glob("toy-*")
    path.write_bytes(path.read_bytes()[:-1])
    assert cache.cached("toy", made.__next__) == 1


def test_scores_match_scikit_learn_and_a_worked_example():
    truth, found = np.random.default_rng(0).integers(-1, 2, (2, 99))
    assert text_metrics.macro_f1(truth, found) == pytest.approx(
        f1_score(truth, found, average="macro")
    )
    assert text_metrics.weighted_f1(truth, found) == pytest.approx(
        f1_score(truth, found, average="weighted")
    )
    assert text_metrics.rouge_l("abcde", "axcb") == 2 * 2 / 9
