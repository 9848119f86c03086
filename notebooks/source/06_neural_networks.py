# %% [markdown]
# # Does a neural network read better?
#
# To a bag of words, "great" and "good" have no more in common than "great" and "zipper". An
# *embedding* gives each word a short list of numbers, its *vector*, so that similar words can get
# similar numbers. We learn embeddings twice: first from the text alone, and then inside a small
# neural network that is trained on the ratings. Last comes an encoder, which reads words in order.

# %%
import pandas as pd

from reviewkit import plots
from reviewkit.evaluation import METRICS, listed, stop_early, sweep
from reviewkit.models.softmax import one_hot
from reviewkit.predictor import FINE_TUNED
from reviewkit.study import (
    BASELINE,
    Study,
    check,
    meaning,
    record_fine_tuned,
    recorded,
    say,
    show,
    word_and_bigram_tfidf,
)
from reviewkit.text import Cleaner, is_word, shared_terms, similarities

study = Study("06")

# %% [markdown]
# ## Can meaning be learned without ratings?
#
# Similar words keep similar company. So we count, in the training reviews, how often each word $w$
# has each word $c$ within a *window* of two places. *Pointwise mutual information* (PMI) compares
# that with chance:
#
# $$\text{PMI}(w, c) = \log \frac{P(c \mid w)}{P(c)}$$
#
# We keep the values above zero. That gives each word a long, sparse row, and a *singular value
# decomposition* squeezes the rows to at most 100 numbers each while losing as little as it can.

# %% tags=["definition"]
from reviewkit.text.word_vectors import neighbour_counts, positive_pmi  # noqa: F401

# %% tags=["definition"]
from reviewkit.text.word_vectors import WordVectors

# %% [markdown]
# Two words are *neighbours* if their vectors point the same way, as measured by the cosine of the
# angle between them. We look among the 3,000 most frequent words, since rare ones have noisy
# vectors.

# %%
from sklearn.preprocessing import StandardScaler


LIMIT = 100_000 // len(study.scale)  # Experiments learn from at most so many; recorded models, all.
tokens = study.features(Cleaner(), limit=LIMIT)
close = tokens.then(WordVectors(dimensions=100, window=2))
shared = shared_terms(tokens.train)
listable = [token for token in close.steps[-1].vectors_.index if token in shared]
words = list(filter(is_word, listable))
vectors = close.steps[-1].vectors_.loc[words if len(words) >= 5 else listable][:3000]


# %%
def neighbours(vectors: pd.DataFrame, word: str) -> list[str]:
    return list(similarities(vectors, word).index[:8])


probes = [w for w in ["great", "terrible", "small", "blue", "price"] if w in vectors.index]
nearest = {word: neighbours(vectors, word) for word in probes or vectors.index[:5]}
show(pd.Series(nearest, name="nearest neighbours").str.join(", ").to_frame())

# %% [markdown]
# *t-SNE* flattens those words' vectors to two dimensions, and tries to keep neighbours together. Only
# nearness means anything: the directions and the long distances do not. The colours come from the
# ratings, which the vectors never saw. A word that finds no room is left off the map.

# %%
from sklearn.manifold import TSNE

drawn = list(dict.fromkeys(w for word, others in nearest.items() for w in [word, *others]))
flatten = TSNE(perplexity=min(12, len(drawn) - 1), metric="cosine", init="random", random_state=0)
places = pd.DataFrame(flatten.fit_transform(vectors.loc[drawn]), drawn)
bag = close.steps[-1].bag_
uses = bag.transform(tokens.train)[:, [bag.vocabulary_[word] for word in drawn]] > 0
means = pd.Series(uses.T @ tokens.train_ratings / uses.getnnz(axis=0), drawn)
study.figure("map", plots.word_map(places, means, "Do words gather by subject, or by approval?"))

# %% [markdown] tags=["default-data"]
# By subject: sizes, colours and prices each have an island. The best and the worst words share the
# fourth, since "terrible" and "amazing" fit the same gaps in a sentence.

# %% [markdown]
# ## Can opposites be neighbours?
#
# "Too small" and "too large" fit the same sentences, so company alone may not separate them. Here
# is where each word's opposite comes among its neighbours, with 1 the nearest. A pair is listed only
# if these reviews use both of its words often enough.

# %%
OPPOSITES = {"small": "large", "short": "long", "thin": "thick"}
OPPOSITES |= {"disappointed": "pleased", "good": "bad", "love": "hate"}


def places_of_opposites(vectors: pd.DataFrame) -> dict[str, int]:
    pairs = [(a, b) for a, b in OPPOSITES.items() if {a, b} <= set(vectors.index)]
    return {f"{a}: {b}": similarities(vectors, a).index.get_loc(b) + 1 for a, b in pairs}


show(pd.DataFrame({f"place among {len(vectors) - 1:,} words": places_of_opposites(vectors)}))

# %% [markdown] tags=["default-data"]
# Four of these six words have their opposite among their three nearest neighbours. The vectors know
# what kind of word each is, a size or a colour or a verdict, and much less about which way it
# points. For predicting a rating, that is the wrong half to know.

# %% [markdown]
# ## Are averaged vectors good features?
#
# The simplest way to a vector for a review is the mean of its words' vectors. We give that to
# logistic regression, with the window of two and with a wider one. The reference, called "Linear
# model", is logistic regression on the TF-IDF of words and bigrams.

# %%
from sklearn.linear_model import LogisticRegression


windows = {"window of 2": close, "window of 8": tokens.then(WordVectors(100, window=8))}
logistic = LogisticRegression(solver="newton-cg")
averaged = {
    name: sweep(logistic, means.then(StandardScaler()), C=[0.01, 0.1])
    for name, means in windows.items()
}
best_mean = min(averaged.values(), key=lambda result: result.best["log loss"])

# %%
validation, linear = study.scorer(study.validation), study.linear(LIMIT).predictions
scores = {name: result.predictions for name, result in averaged.items()}
show(validation.table({BASELINE: study.baseline.predictions, **scores, "Linear model": linear}))

# %% [markdown] tags=["default-data"]
# The wide window does better, probably because it sees the mood of a whole sentence, where the narrow
# one sees a word's place in the grammar. But both lose to the plain bag of words. A mean blurs the few
# words that decide a review with the many that do not.

# %% [markdown]
# ## The network
#
# Vectors learned from company were never told what we want to predict. A network can learn vectors
# for the job at hand. The review is a row $x$ of TF-IDF values for its words and bigrams, and goes
# through three layers:
#
# $$e = xE \qquad\qquad h = \max(0, \, eW_1 + b_1) \qquad\qquad p = \text{softmax}(hW_2 + b_2)$$
#
# The *embedding layer* $E$ holds a vector for each term, so $e$ is their weighted sum. The *hidden
# layer* $h$ bends the result: without the $\max$, the layers would collapse into the one matrix of
# [notebook 04](04_logistic_regression.ipynb). The loss is the same as there. *Backpropagation*
# finds its gradient by passing the errors back through the layers in turn.

# %% tags=["definition"]
from reviewkit.models.feed_forward import Weights, forward, loss  # noqa: F401

# %% tags=["definition"]
from reviewkit.models.feed_forward import gradient

# %% [markdown]
# We check every weight of a tiny network by finite differences.

# %%
import numpy as np
from scipy.optimize import approx_fprime


random = np.random.default_rng(0)
shapes = {"E": (7, 4), "W1": (4, 5), "b1": 5, "W2": (5, 3), "b2": 3}
tiny = {name: random.normal(size=shape) for name, shape in shapes.items()}
X, Y = random.random((10, 7)), one_hot(random.integers(3, size=10), range(3))


def measured_slope(name: str) -> np.ndarray:
    def loss_at(numbers: np.ndarray) -> float:
        return loss(tiny | {name: numbers.reshape(shapes[name])}, X, Y, penalty=0.1)

    return approx_fprime(tiny[name].ravel(), loss_at).reshape(shapes[name])


slopes = gradient(tiny, X, Y, penalty=0.1)
wrong = [name for name in slopes if not np.allclose(slopes[name], measured_slope(name), atol=1e-5)]
check(
    not wrong,
    f"Formula and measurement agree for all {sum(w.size for w in tiny.values())} weights.",
    f"Its gradient for {listed(wrong)} is not the slope that we measure on its loss.",
)

# %% [markdown]
# ## How is it trained?
#
# By mini-batches, as in notebook 04, with two additions. *Dropout* hides a random share of a review's
# terms at each step, so that no single term can be relied on. And *AdaGrad* shrinks each weight's
# steps by the slopes that it has met so far, so that rare terms keep learning after common ones have
# settled.

# %% tags=["definition"]
from reviewkit.models.feed_forward import drop_terms, adagrad  # noqa: F401

# %% [markdown]
# Here is the network. Change any of these cells if you like: open
# [its notebook](06_neural_networks.ipynb?download) with `.venv/bin/jupyter lab`, and everything
# below uses your version.

# %% tags=["definition"]
from reviewkit.models.feed_forward import Network

# %% [markdown]
# ## How is over-fitting held back?
#
# With a vector for each of up to 30,000 terms, the network can learn every training review by
# heart. A small penalty restrains its two upper layers, and we stop early, as in notebook 04. Does
# dropout add anything?

# %%
features = tokens.then(*word_and_bigram_tfidf()[1:])
networks = {
    "no dropout": stop_early(Network(dropout=0), features, patience=3),
    "60% dropout": stop_early(Network(dropout=0.6), features, patience=3),
}

# %%
curves = pd.concat(result.table.assign(name=name) for name, result in networks.items())
curves = curves.rename(columns={"log loss": "validation", "log loss on train": "train"})
curves = curves.melt(["name", "passes"], ["validation", "train"], "rows", "log loss")
title = "What does dropout do to the learning curves?"
figure = plots.lines(curves, ["passes"], "log loss", "name", title, dashes="rows")
study.figure("learning_curves", figure)

# %% [markdown] tags=["default-data"]
# Without dropout the training loss plunges, while the validation loss turns and climbs after a single
# pass. Dropout slows both, and leaves a wide, flat bottom to stop in.

# %% [markdown]
# ## Does a better start help? Or another size?
#
# Those networks started from random vectors of 16 numbers. They can instead start from *pretrained*
# ones: vectors learned from company, as above, on the same training reviews. Bigrams still start at
# random.

# %% tags=["definition"]
from reviewkit.models.feed_forward import pretrained_start

# %% [markdown]
# From that start we also try a smaller hidden layer, of 16 units in place of 64, and a larger penalty.
# We keep whichever network has the lowest validation log loss.

# %%
start = pretrained_start(tokens.train, features.terms, dimensions=16)
variants = {
    "pretrained": Network(),
    "pretrained, 16 hidden units": Network(hidden=16),
    "pretrained, 30 times the penalty": Network(penalty=3e-3),
}
networks |= {name: stop_early(net, features, 2, start=start) for name, net in variants.items()}
chosen = min(networks, key=lambda name: networks[name].best["log loss"])

# %%
judge = study.scorer(study.validation, metrics=[METRICS["accuracy"], METRICS["log loss"]])
others = {name: result.predictions for name, result in networks.items()}
changes = judge.changes(others, baseline=others.pop("60% dropout"))
title = "What does each change gain over a random start with 60% dropout?"
study.figure("pretrained", plots.intervals(changes, title))
say(f"We keep “{chosen}”, which is at its best after pass {networks[chosen].best['passes']}.")

# %% [markdown] tags=["default-data"]
# None of these makes a clear difference. Stopped at its best pass, even the network without dropout
# is about as good as the rest. What dropout buys is that the stop need not be so well timed.

# %% [markdown]
# ## What did the ratings do to the vectors?
#
# Here are the places of the opposites again: in the pretrained network before and after it trains on
# the ratings, and in the network that started at random. A place half way down the list is what
# chance would give. These vectors have 16 numbers, where those of the earlier table had up to 100. So
# "company alone" need not repeat that table: compare these three with each other.

# %%
embeddings = {
    "company alone": start,
    "company, then ratings": networks["pretrained"].model.weights_["E"],
    "ratings alone": networks["60% dropout"].model.weights_["E"],
}
common = vectors.index.intersection(features.terms)
spaces = {name: pd.DataFrame(E, features.terms).loc[common] for name, E in embeddings.items()}
places = pd.DataFrame({name: places_of_opposites(space) for name, space in spaces.items()})
show(places.rename_axis(f"among {len(common) - 1:,} words"))

# %% [markdown] tags=["default-data"]
# Training on ratings drives "bad" away from "good", and "pleased" from "disappointed". "Small" and
# "large" stay close, since both are complaints. With ratings alone, a vector keeps little but its
# push on the rating, and most opposites end up far apart.

# %% [markdown]
# ## Does it beat a linear model?
#
# To go on the leaderboard of [the report](09_evaluation_report.ipynb), the network has to start from
# tokens. This class joins the steps that we took one by one.

# %% tags=["definition"]
from reviewkit.models.feed_forward import FeedForward

# %%
from dataclasses import replace

best = networks[chosen]
whole = FeedForward(best.model, pretrained=chosen in variants, passes=best.best["passes"])
final = replace(best, features=tokens, model=whole)
finalists = {
    BASELINE: study.baseline.predictions,
    "Averaged word vectors": study.record("Averaged word vectors", best_mean),
    "Neural network": study.record("Neural network", final),
    "Linear model": linear if len(study.train) <= LIMIT else study.linear().predictions,
}
title = "How do embeddings compare with a linear model on the validation reviews?"
study.figure("comparison", plots.intervals(validation.table(finalists), title, BASELINE))

# %%
change = validation.differences(finalists["Neural network"], finalists["Linear model"])["soft RMSE"]
say(
    f"Going from the linear model to the network changes soft RMSE by {change}.",
    meaning(
        change,
        better="Both read the same terms, so the network makes better use of them.",
        worse="Both read the same terms, and here the extra layers only get in the way.",
        unclear="Both read the same terms, and here the extra layers add nothing that we can see.",
    ),
)

# %% [markdown]
# ## What if the model reads the words in order?
#
# "I wanted to love it" is a complaint made of happy words. An *encoder* gives each token a vector
# that depends on the rest of the review, so "love" after "wanted to" need not mean love. It has
# already learned English from far more text than we have. We only *fine-tune* it: we go on training
# its upper layers, gently, on our ratings.
#
# The mean of its token vectors goes through one linear layer, which gives probabilities
# $p_\text{enc}$. Its tokens are its own, and a rare word is several. Of a long review it reads the
# first 64 and the last 64. Word counts still know things that it misses, so we join it with our
# best way of counting words, the *stacked model* of [notebook 07](07_stacked_model.ipynb):
#
# $$p(k) \propto p_\text{enc}(k)^{a} \; p_\text{stack}(k)^{b} \; e^{c_k}$$
#
# The trusts $a$ and $b$ and the biases $c_k$ are fitted on training reviews that both were kept
# from, which also calibrates the result. All this takes minutes and PyTorch, so it runs only when
# asked: install the extra `transformer`, as `docs/encoder.md` shows, and run
# `make ENCODER=intfloat/e5-small-v2`.

# %%
if study.run.encoder:
    encoder = record_fine_tuned(study)
    show(validation.table(finalists | {FINE_TUNED: encoder.predictions}))
    a, b = encoder.model.trusts_
    say(f"It made {encoder.model.passes_:.1f} passes. The trusts are a = {a:.2f} and b = {b:.2f}.")
else:
    say("No fine-tuning was asked for in this run, so it is not on the leaderboard.")

# %% [markdown]
# The results below are *recorded* from `make benchmark`, and do not change with your data. They are
# for `intfloat/e5-small-v2`, on test reviews without their titles. Its rival, nlptown, is a larger
# encoder that comes already trained on product reviews, and learns nothing from ours. Each cell
# holds the accuracy, then the soft RMSE.

# %%
show(recorded("encoders.scores"))

# %% [markdown]
# And here is its lead over the stacked model and over nlptown, on the same reviews. Brackets hold 95%
# intervals. A lead in soft RMSE is a fall, so it has a minus sign.

# %%
show(recorded("encoders.leads"))

# %% [markdown]
# The price is time. "Threads" are those used to fit. Scoring is timed on one, on which the stacked
# model scores tens of thousands of reviews a second.

# %%
show(recorded("encoders.costs"))

# %% [markdown]
# Does reading help with helpfulness too? Here an encoder learned the share of voters who found a
# review helpful, on Amazon reviews of novels, and stands beside the stacked model of
# [notebook 08](08_helpfulness.ipynb). Each change is from the stacked model, and is clear only if its
# interval excludes zero.

# %%
show(recorded("encoders.helpfulness"))

# %% [markdown]
# So adding the encoder, which helps with the stars, makes no clear difference to helpfulness.

# %% [markdown]
# ## What this does not show
#
# Each network was trained once, and another random start would move its score a little, so small
# differences between settings are not findings. Five networks, each stopped at its best pass, were
# tried on these validation reviews, against three settings of the linear model. That flatters the
# network a little, and the test rows will tell by how much.
#
# The encoders' scores are recorded, and come from other runs than this one. We do not know all that
# those encoders read before they came to us, and it may include some of these public reviews.
# [Notebook 07](07_stacked_model.ipynb) looks for accuracy that costs less: it counts words as well as
# it can, and then borrows an encoder without training it.
#
# ## Exercises
#
# 1. Take the $\max$ out of `forward`, and mend `gradient` until the check passes again. The network is
#    now linear. How much of its score does it keep?
# 2. In `positive_pmi`, change the power 0.75 to 1. Do rarer words turn up among the neighbours?
# 3. Add `Network(dropout=0.9)` to `variants`. How many passes does it want, and what does it gain?
#
# ## References
#
# - Mohit Iyyer, Varun Manjunatha, Jordan Boyd-Graber and Hal Daumé III (2015), "Deep Unordered
#   Composition Rivals Syntactic Methods for Text Classification", *ACL*. Our network is of this kind:
#   it pools word vectors, adds layers on top, and drops words in training.
# - Alena Sorokina, Aidana Karipbayeva and Zhenisbek Assylbekov (2019), "Low-Rank Approximation of
#   Matrices for PMI-based Word Embeddings", arXiv:1909.09855, on squeezing PMI into vectors.
# - *Dive into Deep Learning*, "Adagrad", on why rare features need steps of their own.
