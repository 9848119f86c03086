"""The sentiment towards the "$T$" of a passage. A score is a logit: negative, neutral, positive."""

from functools import cache

import numpy as np
import pandas as pd
import regex
from scipy.linalg import solve
from sklearn.metrics.pairwise import rbf_kernel

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.corpus import SEED, prepare
from reviewkit.data.datasets import DEFAULT
from reviewkit.data.progress import tell
from reviewkit.findings.brands import sources
from reviewkit.findings.brands.cache import cached_arrays, classify
from reviewkit.findings.brands.cleaning import SENTENCE_END, WORDS, any_of, segmented, tidy
from reviewkit.findings.brands.language import ENGLISH, language, romanized
from reviewkit.findings.brands.passages import TARGET
from reviewkit.predictor.encoder.checkpoints import frozen_network
from reviewkit.predictor.encoder.extra import DEFAULT_ENCODER
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.hub import HubError
from reviewkit.predictor.encoder.tokens import read
from reviewkit.text.cleaning import default_tokenizer
from reviewkit.text.lexicon import lexicon

# "$T$" would be three tokens. These are one, for our tokenizer and for an encoder's.
TARGET_WORD, TARGET_LETTER = "thetarget", "X"
CONTEXT = 3  # Words on each side of the target. With it, they fit the stacked model's `opening`.
STACK_WEIGHT, HEAD_WEIGHT = 0.4, 3  # The head gives probabilities, which vary less than logits.
# The say of polar words where there is no head. In Hinglish, one plain word of praise decides.
ENGLISH_POLARITY, HINGLISH_POLARITY = 0.5, 2.5
NEGATION = -0.75  # As in VADER, "not good" is a little milder than "bad".
NEGATION_REACH = 3  # Tokens, as in VADER.

LANDMARKS = 2500  # The head compares a passage with so many training ones, and not with all.
GAMMA = 0.2  # How fast the RBF kernel falls with distance.
JITTER = 1e-5  # Keeps the sums finite if two landmarks are the same, or a feature is constant.
# The standard deviation that each group of features is scaled to, and so its say in a distance.
PASSAGE_SCALE, TARGET_SCALE, POLARITY_SCALES = 1.6, 1.2, (0.65, 0.65)
REVIEWS_A_SIDE = 1200  # For and against. They give about as many examples as the targeted tweets.
POST_LENGTH = 200  # Characters of a review that make an example as short as a post.


def english_scores(passages: list[str], encoder: str | None = None) -> Array:
    """The stacked model's, joined with those of a head on the frozen `encoder`."""
    if (found := network_and_head(encoder)) is None:
        return word_scores(passages)
    network, head = found
    by_head = head_scores(head, features(passages, network))
    return STACK_WEIGHT * stack_scores(passages) + HEAD_WEIGHT * by_head


def word_scores(passages: list[str]) -> Array:
    """Of English passages, without an encoder."""
    return stack_scores(passages) + ENGLISH_POLARITY * lexicon_scores(passages)


def hinglish_scores(passages: list[str]) -> Array:
    """The labelled tweets have no targets, and few are about goods, so polar words count much."""
    texts = [segmented(passage).replace(TARGET, " ") for passage in passages]
    scores = np.log(classify(texts, "Hinglish word model", hinglish_examples))
    return scores + HINGLISH_POLARITY * lexicon_scores(passages)


def stack_scores(passages: list[str]) -> Array:
    texts = list(map(with_context, passages))
    return np.log(classify(texts, "English word model", english_examples))


def lexicon_scores(passages: list[str]) -> Array:
    """Praise in a passage is praise for its target. One without a target gets zeros."""
    positive, negative = polarities(passages).T
    scores = np.c_[negative, np.zeros(len(passages)), positive]
    return np.where([[TARGET in passage] for passage in passages], scores, 0)


def english_examples() -> tuple[pd.Series, pd.Series]:
    rows = sources.known(sources.targeted_tweets())
    return rows["text"].map(with_context), rows["sentiment"]


def with_context(passage: str) -> str:
    """The words round the target, and then the passage. The stack weighs opening words apart."""
    before, target, after = segmented(passage).partition(TARGET)
    context = [*before.split()[-CONTEXT:], target, *after.split()[:CONTEXT]]
    return " ".join([*context, ".", before, target, after]).replace(TARGET, f" {TARGET_WORD} ")


def hinglish_examples() -> tuple[pd.Series, pd.Series]:
    rows = sources.known(sources.sentimix())
    return rows["text"].map(romanized).map(segmented), rows["sentiment"]


def polarities(passages: list[str]) -> Array:
    """Two columns: how positive each passage's words are in all, and how negative."""
    texts = [segmented(passage).replace(TARGET, f" {TARGET_WORD} ") for passage in passages]
    scores = map(polar_scores, default_tokenizer().token_ids(texts).lists())
    return np.log1p([(each[each > 0].sum(), -each[each < 0].sum()) for each in scores])


def polar_scores(tokens: list[str]) -> Array:
    """Each token's score in the lexicon, flipped by a negation before it, or after it in Hindi."""
    scores = np.array([polar_words().get(token, 0.0) for token in tokens])
    for at in np.flatnonzero(scores).tolist():
        before = set(tokens[max(at - NEGATION_REACH, 0) : at])
        after = set(tokens[at : at + NEGATION_REACH])
        if before & set(WORDS["negations_before"]) or after & set(WORDS["negations_after"]):
            scores[at] *= NEGATION
    return scores


@cache
def polar_words() -> dict[str, float]:
    ours = {word: float(n) for n, listed in WORDS["polar_words"].items() for word in listed.split()}
    return lexicon() | dict.fromkeys(WORDS["negations_before"], 0.0) | ours


@cache
def network_and_head(encoder: str | None) -> tuple[FrozenNetwork, dict[str, Array]] | None:
    """None if no encoder is named and the default one cannot be had."""
    try:
        network = frozen_network(name := encoder or DEFAULT_ENCODER)
    except HubError as error:
        if encoder:
            raise
        tell(f"{error} Going on with the word model alone, which misses more complaints.")
        return None

    def train() -> dict[str, Array]:
        rows = head_examples()
        X = features(rows["text"].tolist(), network)
        width = (X.shape[1] - len(POLARITY_SCALES)) // 2
        scales = np.repeat([PASSAGE_SCALE, TARGET_SCALE], width) / np.sqrt(width)
        centred_labels = np.eye(3)[rows["sentiment"] + 1] - 1 / 3
        return fit_head(X, centred_labels, np.r_[scales, POLARITY_SCALES])

    return network, cached_arrays("encoder's head", train, name)


def features(passages: list[str], network: FrozenNetwork) -> Array:
    """The encoder's mean over all tokens, its mean over the target's (or NaN), and `polarities`.

    The head of `predictor/` reads only the first of these, and judges a target less well.
    """
    plain = (segmented(default_tokenizer().plain(passage)) for passage in passages)
    rows = read(network.tokenizer, [text.replace(TARGET, TARGET_LETTER) for text in plain])
    target = read(network.tokenizer, [TARGET_LETTER])[0][1]  # After the token that starts any text.
    shape = len(rows), network.weights["positions"].shape[1]
    wholes, targets = np.full((2, *shape), np.nan, np.float32)

    def keep(batch: Array, states: Array) -> None:
        wholes[batch] = states.mean(axis=1)
        for at, vectors in zip(batch, states, strict=True):
            if TARGET in passages[at] and target in rows[at]:
                targets[at] = vectors[np.equal(rows[at], target)].mean(axis=0)

    network.run(rows, keep)
    return np.c_[wholes, targets, polarities(passages)]


def fit_head(X: Array, Y: Array, scales: Array) -> dict[str, Array]:
    """Kernel ridge regression by Nyström's method. A NaN counts as its column's mean."""
    centre = np.nanmean(X, axis=0)
    scale = scales / (np.nanstd(X, axis=0) + JITTER)
    X = np.nan_to_num((X - centre) * scale)
    landmarks = np.random.default_rng(SEED).permutation(X)[:LANDMARKS]
    # The normal equations, whose penalty is the landmarks' own kernel.
    left = rbf_kernel(landmarks, gamma=GAMMA) + JITTER * np.eye(len(landmarks))
    right = np.zeros((len(landmarks), Y.shape[1]))
    for rows in in_parts(np.arange(len(X)), LANDMARKS):
        kernel = rbf_kernel(X[rows], landmarks, gamma=GAMMA)
        left += kernel.T @ kernel
        right += kernel.T @ Y[rows]
    weights = solve(left, right, assume_a="pos")
    return {"centre": centre, "scale": scale, "landmarks": landmarks, "weights": weights}


def head_scores(head: dict[str, Array], X: Array) -> Array:
    X = np.nan_to_num((X - head["centre"]) * head["scale"])
    return rbf_kernel(X, head["landmarks"], gamma=GAMMA) @ head["weights"]


def head_examples() -> pd.DataFrame:
    """The targeted tweets are mostly about celebrities, so the head learns from more than them."""
    # Nobody has labelled the headlines' sentiment. We take news to be neutral.
    news = pd.DataFrame({"text": sources.known(sources.articles())["headline"], "sentiment": 0})
    mixed = pd.concat([sources.known(sources.sentimix()), news])
    english = mixed[mixed["text"].map(language) == ENGLISH]
    return pd.concat([sources.known(sources.targeted_tweets()), review_examples(), english])


def review_examples() -> pd.DataFrame:
    """Of reviews with one, two or five stars: the title, any one sentence, and the last two."""
    rows = prepare(DEFAULT).known.sample(frac=1, random_state=SEED)
    rows["sentiment"] = rows["rating"].map({1: -1, 2: -1, 5: 1})
    rows, random = rows.groupby("sentiment").head(REVIEWS_A_SIDE), np.random.default_rng(SEED)
    sentences = rows["text"].map(tidy).map(SENTENCE_END.split)
    parts = [
        rows["title"].dropna().map(tidy).map(with_target),
        sentences.map(lambda each: with_target(str(random.choice(each))[:POST_LENGTH])),
        sentences.map(lambda each: " ".join(each[-2:])[-POST_LENGTH:]),
    ]
    table = pd.concat(parts).to_frame("text").join(rows["sentiment"].astype(int))
    return table.drop_duplicates("text")


def with_target(text: str) -> str:
    """With "$T$" for the first word that stands for what was bought."""
    for kind in ("goods", "pronouns"):
        if found := regex.search(rf"\b{any_of(kind)}\b", text):
            return text[: found.start()] + TARGET + text[found.end() :]
    return text
