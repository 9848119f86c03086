import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import f1_score
from social_samples import SENTIMIX

from reviewkit.data.errors import DataError
from reviewkit.evaluation import text_metrics
from reviewkit.findings.brands import cache, sentiment, sources
from reviewkit.findings.brands.cleaning import segmented, tidy
from reviewkit.findings.brands.dictionary import DEFAULT, Dictionary
from reviewkit.findings.brands.gloss import gloss
from reviewkit.findings.brands.headlines import (
    best_clauses,
    is_faithful,
    runs,
    sentences,
    without_headline,
)
from reviewkit.findings.brands.language import hinglish_words, language, romanized
from reviewkit.findings.brands.passages import Passage, passages
from reviewkit.findings.brands.pipeline import manner, summary
from reviewkit.predictor.encoder.checkpoints import frozen_network
from reviewkit.predictor.file import open_model

BRANDS, AIRLINES = Dictionary(), DEFAULT.with_name("airlines.txt")


def test_cleaning_keeps_the_words_of_tags_and_drops_links():
    post = "RT @Oppo_India: didn't like the colours 😞 #BadPhones https://t.co/x me@vivo.example"
    assert segmented(tidy(post)) == "Oppo India: didn't like the colours 😞 Bad Phones"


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
        ("@apple and @google maps, why? #vivo @honor", "Apple Google Vivo Honor"),
        ("@APPLESUPPORT #nokiaforever #xiaomifail", "Apple Nokia Xiaomi"),
        ("#applepie at @applebees with the #realmen, #honor our veterans", ""),
        ("See the readme, the README and the realms", ""),
        ("Samsumg, Lenova or a Realmi?", "Samsung Lenovo Realme"),
        ("See https://samsung.example/nokia", ""),
    ],
)
def test_brands_are_found_and_ordinary_words_are_not(text, brands):
    assert BRANDS.brands(tidy(text)) == brands.split()


def test_a_handle_needs_no_capital_though_its_word_does():
    texts = ["@united", "united, not untied", "@southwestair", "@USAIRWAYS", "thanks@jetblue"]
    found = [Dictionary(AIRLINES).brands(tidy(text)) for text in texts]
    assert found == [["United"], [], ["Southwest"], ["US Airways"], ["JetBlue"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@nokia the screen is black", "tells it"),
        ("Hey @sam, @NokiaMobile is the shop open?", "asks it"),
        ("RT @nokia: a new phone", "tags or owns it"),
        ("My Nokia is black", "tags or owns it"),
        ("@sam Nokia has a new phone", "names it"),
        ("#Nokia has a new phone", "names it"),
    ],
)
def test_a_post_to_a_brand_is_told_from_one_about_it(text, expected):
    assert manner(tidy(text), BRANDS.mentions(tidy(text)), "Nokia") == expected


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
        ("Samsung is bad - Apple is ok", "$T$ is bad -", Passage("$T$ is ok")),
        ("Samsung 😍 so good, unusual for Apple", "$T$ 😍 so good,", Passage("unusual for $T$")),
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


def test_polar_words_mind_negation_in_both_languages():
    texts = ["great", "not great", "accha nahi hai", "a phone"]
    found = [np.sign(sentiment.polar_scores(text.split()).sum()) for text in texts]
    assert found == [1, -1, -1, 0]


def test_praise_and_blame_are_summed_apart():
    found = np.expm1(sentiment.polarities(["$T$ is sleek, fast and laggy", "not sleek"]))
    assert found == pytest.approx(np.array([[2 + 1, 2], [0, 2 * 0.75]]))


def test_the_stack_reads_the_words_round_the_target_first():
    found = sentiment.with_context("a b c d $T$ e").split()
    assert " ".join(found) == "b c d thetarget e . a b c d thetarget e"


def test_a_hinglish_word_that_no_tweet_taught_decides_by_the_lexicon(social):
    scores = sentiment.hinglish_scores(["$T$ ka camera ghatiya", "$T$ ka camera zabardast"])
    assert list(scores.argmax(axis=1)) == [0, 2]


def test_with_every_row_a_landmark_the_head_is_kernel_ridge_regression():
    X, Y = np.random.default_rng(0).normal(size=(2, 50, 6))
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    expected = KernelRidge(kernel="rbf", gamma=sentiment.GAMMA).fit(Z, Y).predict(Z)
    head = sentiment.fit_head(X, Y, np.ones(6))
    assert sentiment.head_scores(head, X) == pytest.approx(expected, abs=1e-3)


def test_a_passage_has_the_encoders_vector_and_one_for_its_target_if_it_has_one(bert):
    network = frozen_network(bert)
    whole, target = np.hsplit(
        sentiment.features(["$T$ is great", "it is great"], network)[:, :-2], 2
    )
    assert whole == pytest.approx(network.vectors(["X is great", "it is great"]), abs=1e-5)
    assert list(np.isnan(target).all(axis=1)) == [False, True]


def test_review_parts_hide_what_was_bought():
    assert sentiment.with_target("It shrank, this dress") == "It shrank, $T$"
    assert sentiment.with_target("Love it") == "Love $T$"


def test_net_sentiment_has_an_interval_that_one_mention_leaves_wide():
    opinions = ["positive"] * 59 + ["negative"] * 19 + ["neutral"] * 20 + [None] * 2 + ["positive"]
    table = summary(pd.DataFrame({"brand": ["A"] * 100 + ["B"], "sentiment": opinions}))
    # With one more of each: 0.6 - 0.2, and 1.96 * sqrt((0.6 + 0.2 - 0.4 ** 2) / 100) = 0.1568.
    assert list(table.loc["A"]) == pytest.approx([100, 100 / 101, 40 / 98, 0.2432, 0.5568])
    assert table.loc["B", "low"] < 0 and table.loc["B", "high"] == 1


def test_hindi_is_spelled_as_most_people_type_it_or_else_by_rule(social):
    assert romanized(tidy("फोन बहुत खराब है। कमल करना")) == "phone bahut kharab hai. kamal karna"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yeh phone bahut accha hai", "Hinglish"),
        ("Nokia phone bakwas", "Hinglish"),
        ("this phone is very great", "English"),
        ("@nokia thx!! #merci", "English"),
        ("Nokia 👍", "English"),
        ("Nokia फोन अच्छा है", "Hindi"),
        ("Le service client de Nokia est horrible", "other"),
        ("J'adore mon Nokia", "other"),
        ("Mein Nokia ist kaputt", "other"),
        ("माझा सॅमसंग फोन खूप चांगला आहे", "other"),
        ("很好", "other"),
        ("42", "other"),
    ],
)
def test_a_language_that_we_cannot_read_is_other(text, expected, monkeypatch):
    hinglish = {"yeh", "bahut", "accha", "hai", "bakwas", "le", "de", "mein"}
    monkeypatch.setattr("reviewkit.findings.brands.language.hinglish_words", lambda: hinglish)
    assert language(text, ["Nokia"]) == expected


def test_hinglish_words_and_their_gloss_are_learned_from_translations(social):
    assert {"bahut", "hai"} <= hinglish_words() and not {"phone", "very"} & hinglish_words()
    assert gloss("Nokia फोन: achha, खराब!") == "Nokia phone: great, awful!"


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
    left = sources.with_split(rows, validation=0).groupby("split")["text"].agg(list)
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


@pytest.mark.parametrize(
    "sentence",
    [
        "Nokia will bring the update to the Z9, but not this year.",
        "Reports that Nokia will close its plant, which ran all week, are false.",
        "Nokia will cut its prices, if the tax falls.",
        "नोकिया का फोन भारत में लॉन्च होगा, ऐसा नहीं है।",
    ],
)
def test_a_sentence_with_a_denial_or_a_condition_is_never_cut(sentence):
    assert list(runs(sentence)) == [sentence]


def test_a_full_stop_after_an_abbreviation_ends_no_sentence():
    found = sentences("Dr. A. Rao paid Rs. 900. He said no. It broke.Nokia mended it")
    assert found == ["Dr. A. Rao paid Rs. 900.", "He said no.", "It broke.", "Nokia mended it"]


def test_other_sentences_are_cut_at_clauses_only():
    found = set(runs(sentence := "On Monday, Nokia showed a phone which folds, and a watch"))
    cuts = ["", " which folds", " which folds, and a watch"]
    assert found == {sentence, *(f"Nokia showed a phone{cut}" for cut in cuts)}


def test_a_sentence_that_the_next_denies_is_no_headline(social):
    claim = "Nokia shows its new camera to the world this week"
    assert best_clauses(f"{claim}. That is nice.") == claim
    assert best_clauses(f"{claim}. That is not true.") != claim
    assert best_clauses("and on " * 100) == ""


def test_a_written_headline_must_keep_its_sentences_denial():
    article = "The Z9 will not get Android 12. It came out in March."
    assert is_faithful("Z9 won't get Android 12", article)
    assert not is_faithful("Z9 will get Android 12", article)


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
    rows = sources.sentimix.__wrapped__().sort_values("sentiment")
    assert (list(rows["text"].str.strip()), list(rows["sentiment"])) == (
        ["meta bura", "😍"],
        [-1, 1],
    )


def test_a_model_is_trained_once_and_again_if_its_file_is_damaged(social):
    made = ({"words": ["é"], "weights": np.full(2, number)} for number in range(9))
    first, second = (cache.cached_arrays("toy", made.__next__) for _ in range(2))
    assert list(second["words"]) == ["é"] and list(first["weights"]) == list(second["weights"]) == [
        0,
        0,
    ]
    [path] = social.glob("toy-*")
    assert zipfile.ZipFile(path).namelist() == ["words.npy", "weights.npy"]
    path.write_bytes(path.read_bytes()[:-1])
    assert list(cache.cached_arrays("toy", made.__next__)["weights"]) == [1, 1]


def test_a_pickle_in_the_cache_is_not_opened(social):
    cache.cached_arrays("other toy", lambda: {"number": 1})
    [path] = social.glob("other-toy-*")
    np.savez(path, number=np.array(2, dtype=object))
    assert cache.cached_arrays("other toy", lambda: {"number": 3}) == {"number": 3}
    path.write_bytes(pickle.dumps({"number": 2}))
    assert cache.cached_arrays("other toy", lambda: {"number": 4}) == {"number": 4}


def test_a_classifier_is_kept_as_a_model_file_and_trained_again_if_that_is_damaged(social, capsys):
    def examples():
        return SENTIMIX["text"], SENTIMIX["sentiment"]

    def trainings():
        cache.cached_stack.cache_clear()
        assert list(cache.classify(["kharab", "accha"], "mood", examples).argmax(axis=1)) == [0, 2]
        return capsys.readouterr().err.count("Training the mood")

    assert [trainings(), trainings()] == [1, 0]
    [path] = social.glob("mood-*")
    assert list(open_model(path).scale) == [-1, 0, 1]
    path.write_bytes(path.read_bytes()[:-1])
    assert trainings() == 1


def test_new_code_trains_anew_and_deletes_the_old_file(social, monkeypatch):
    cache.cached_arrays("old toy", lambda: {"number": 1})
    monkeypatch.setattr(cache, "code_version", lambda: "newer")
    assert cache.cached_arrays("old toy", lambda: {"number": 2}) == {"number": 2}
    assert len(list(social.glob("old-toy-*"))) == 1


def test_scores_match_scikit_learn_and_a_worked_example():
    truth, found = np.random.default_rng(0).integers(-1, 2, (2, 99))
    assert text_metrics.macro_f1(truth, found) == pytest.approx(
        f1_score(truth, found, average="macro")
    )
    assert text_metrics.weighted_f1(truth, found) == pytest.approx(
        f1_score(truth, found, average="weighted")
    )
    assert text_metrics.rouge_l("abcde", "axcb") == 2 * 2 / 9
    assert list(text_metrics.chrf(["a red phone"] * 2, ["a red phone", "zzz"]).round()) == [100, 0]
