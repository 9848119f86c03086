# %% [markdown]
# # Does a neural network read better?
#
# To a bag of words, "great" and "good" have no more in common than "great" and "zipper". An
# *embedding* gives each word a short list of numbers, its *vector*, so that similar words can get
# similar numbers. We learn embeddings twice: first from the text alone, and then inside a small
# neural network that is trained on the ratings. Last comes an encoder, which reads words in order.

# %%
import numpy as np
import pandas as pd
from scipy.optimize import approx_fprime
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.preprocessing import StandardScaler

from reviewkit import plots, predictor
from reviewkit.evaluation import METRICS, Features, predict, sweep
from reviewkit.models.feed_forward import FeedForward, forward, gradient, loss
from reviewkit.models.softmax import one_hot
from reviewkit.study import (
    BASELINE,
    Study,
    benchmarks,
    record_fine_tuned,
    say,
    show,
    show_source,
)
from reviewkit.text import (
    Cleaner,
    WordVectors,
    is_word,
    positive_pmi,
    shared_terms,
    similarities,
    stop_words,
)

# %%
study = Study("06")
validation = study.scorer(study.validation)
tokens = study.features(Cleaner())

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

# %%
show_source(positive_pmi)

# %% [markdown]
# Two words are *neighbours* if their vectors point the same way, as measured by the cosine of the
# angle between them. We look among the 3,000 most frequent words, since rare ones have noisy
# vectors.

# %%
embedding = WordVectors(dimensions=100, window=2).fit(tokens.train)
is_a_word = embedding.vectors_.index.map(is_word).to_numpy(bool)
vectors = embedding.vectors_[is_a_word | (is_a_word.sum() < 5)]
vectors = vectors[vectors.index.isin(shared_terms(tokens.train))][:3000]
content = vectors.index.difference(stop_words(), sort=False)


def neighbours(vectors: pd.DataFrame, word: str) -> str:
    return ", ".join(similarities(vectors, word).index[:8])


probes = [w for w in ["great", "good", "terrible", "small", "blue", "price"] if w in vectors.index]
probes = probes or list(vectors.index[:5])
show(pd.DataFrame({"nearest neighbours": [neighbours(vectors, word) for word in probes]}, probes))

# %% [markdown]
# ## What does the map look like?
#
# *t-SNE* flattens the vectors to two dimensions, and tries to keep neighbours together. Only
# nearness means anything: the directions and the long distances do not. The colours come from the
# ratings, which the vectors never saw.

# %%
words = vectors.index[vectors.index.isin(content)][:300].union(probes, sort=False)
words = words if len(words) >= 5 else vectors.index[:300]
flatten = TSNE(perplexity=min(15, len(words) - 1), metric="cosine", init="random", random_state=0)
places = pd.DataFrame(flatten.fit_transform(vectors.loc[words]), words)
uses = embedding.bag_.transform(tokens.train)[:, [embedding.bag_.vocabulary_[w] for w in words]] > 0
mean_ratings = pd.Series(uses.T @ tokens.train_ratings / np.ravel(uses.sum(axis=0)), words)
study.figure(
    "map", plots.word_map(places, mean_ratings, "Which frequent words keep the same company?")
)

# %% [markdown]
# ## Can opposites be neighbours?
#
# "Too small" and "too large" fit the same sentences, so company alone may not separate them. Here
# is where each word's opposite comes among its neighbours, with 1 the nearest.

# %%
pairs = ["small large", "short long", "thin thick", "disappointed pleased", "good bad", "love hate"]
pairs = [pair.split() for pair in pairs if set(pair.split()) <= set(vectors.index)]


def places_of_opposites(vectors: pd.DataFrame) -> dict[str, int]:
    return {f"{a}: {b}": similarities(vectors, a).index.get_loc(b) + 1 for a, b in pairs}


if pairs:
    show(pd.DataFrame({f"place among {len(vectors) - 1:,} words": places_of_opposites(vectors)}))
else:
    say("These reviews do not use our pairs of English opposites often enough to tell.")

# %% [markdown] tags=["default-data"]
# "Great" finds "good", and "good" finds "awful". The vectors know what kind of word each is, a size
# or a colour or a verdict, and much less about which way it points. For predicting a rating, that
# is the wrong half to know.

# %% [markdown]
# ## Are averaged vectors good features?
#
# The simplest way to a vector for a review is the mean of its words' vectors. We give that to
# logistic regression, with a few sizes of vector and of window, and compare with the same model on
# a bag of words and bigrams.

# %%
LIMIT = 100_000 // len(study.scale)  # Experiments learn from at most so many; recorded models, all.
some = study.features(Cleaner(), limit=LIMIT)
averaged = {}
for dimensions, window in [(100, 2), (100, 8), (300, 8)]:
    means = some.then(WordVectors(dimensions, window), StandardScaler())
    model = LogisticRegression(solver="newton-cg")
    averaged[f"{dimensions} numbers, window of {window}"] = sweep(
        model, means, C=[0.003, 0.01, 0.1]
    )
linear = study.linear(LIMIT).predictions
scores = {name: result.predictions for name, result in averaged.items()}
scores = {BASELINE: study.baseline.predictions, **scores, "Linear model": linear}
show(validation.table(scores))

# %%
best_mean = min(averaged, key=lambda name: averaged[name].best["log loss"])
say(validation.compare(scores, best_mean, "Linear model"))
say(f"These models learned from {len(some.train):,} reviews.")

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

# %%
show_source(forward, gradient)

# %% [markdown]
# We check every weight of a tiny network by finite differences.

# %%
random = np.random.default_rng(0)
shapes = {"E": (7, 4), "W1": (4, 5), "b1": 5, "W2": (5, 3), "b2": 3}
tiny = {name: random.normal(size=shape) for name, shape in shapes.items()}
X, Y = random.random((10, 7)), one_hot(random.integers(3, size=10), range(3))


def measured_slope(name: str) -> np.ndarray:
    def loss_at(numbers: np.ndarray) -> float:
        return loss(tiny | {name: numbers.reshape(shapes[name])}, X, Y, penalty=0.1)

    return approx_fprime(tiny[name].ravel(), loss_at).reshape(shapes[name])


gap = max(
    abs(measured_slope(name) - slope).max() for name, slope in gradient(tiny, X, Y, 0.1).items()
)
assert gap < 1e-5
say(f"Over all {sum(w.size for w in tiny.values())} weights, the largest difference is {gap:.0e}.")

# %% [markdown]
# ## How is over-fitting held back?
#
# With a vector for each of up to 30,000 terms, the network can learn every training review by
# heart. Three things hold it back. A small penalty restrains the two upper layers. *Dropout* hides
# a random share of a review's terms at each step, so that no single term can be relied on. And
# *early stopping* keeps the pass with the lowest validation loss.


# %%
def trained(features: Features, **settings: float) -> FeedForward:
    held_out = features.validation, study.validation["step"]
    return FeedForward(**settings).fit(features.train, features.train_steps, validation=held_out)


def curves(names: list[str]) -> pd.DataFrame:
    """The log loss of some of the networks after each pass, on train and on validation."""
    history = pd.concat(pd.DataFrame(networks[name].history_).assign(name=name) for name in names)
    return history.melt(["name", "pass"], ["validation", "train"], "rows", "log loss")


# %%
networks = {
    "no dropout": trained(some, dropout=0),
    "60% dropout": trained(some, dropout=0.6),
}
title = "What does dropout do to the learning curves?"
study.figure(
    "learning_curves",
    plots.lines(curves(list(networks)), ["pass"], "log loss", "name", title, dashes="rows"),
)

# %% [markdown] tags=["default-data"]
# Without dropout the training loss falls to nearly zero while the validation loss turns and climbs.
# Dropout slows both, and leaves a wide, flat bottom to stop in.

# %% [markdown]
# ## Random or pretrained starting vectors?
#
# Those networks started from random vectors. They can instead start from *pretrained* ones: vectors
# learned from company, as above, on the same training reviews. Bigrams still start at random.

# %%
networks["pretrained start"] = trained(some, dropout=0.6, pretrained=True)
starts = curves(["60% dropout", "pretrained start"]).query("rows == 'validation' and `pass` > 0")
starts = starts.replace({"60% dropout": "random start"}).rename(
    columns={"log loss": "validation log loss"}
)
title = "Does a pretrained start help?"
study.figure("pretrained", plots.lines(starts, ["pass"], "validation log loss", "name", title))

# %%
predictions = {
    name: predict(network, some.validation, study.scale) for name, network in networks.items()
}
both = {
    "pretrained start": predictions["pretrained start"],
    "random start": predictions["60% dropout"],
}
say(validation.compare(both, "pretrained start", "random start"))

# %% [markdown]
# ## Which size is best?
#
# In these networks a vector has 16 numbers and the hidden layer 64 units. We change one setting at
# a time from the pretrained network, and keep whichever network has the lowest validation log loss.

# %%
changes = {
    "pretrained, 80% dropout": {"dropout": 0.8},
    "pretrained, vectors of 8": {"dimensions": 8},
    "pretrained, vectors of 48": {"dimensions": 48},
    "pretrained, 16 hidden units": {"hidden": 16},
    "pretrained, 30 times the penalty": {"penalty": 3e-3},
}
for name, settings in changes.items():
    networks[name] = trained(some, pretrained=True, **settings)
    predictions[name] = predict(networks[name], some.validation, study.scale)

# %%
judge = study.scorer(
    study.validation, metrics=[METRICS[m] for m in ("accuracy", "soft RMSE", "log loss")]
)
table = judge.table(predictions)
show(table.assign(**{"best pass": [network.best_pass_ for network in networks.values()]}))
chosen = min(networks, key=lambda name: table.loc[name, "log loss"].value)
say(f"We keep “{chosen}”.")

# %% [markdown]
# ## What did the ratings do to the vectors?
#
# Here are the neighbours of one word: in the pretrained network before and after it trains on the
# ratings, and in the network that started at random.

# %%
word = "good" if "good" in vectors.index else probes[0]
spaces = {
    "company alone": FeedForward(pretrained=True, passes=0)
    .fit(some.train, some.train_steps)
    .embeddings(),
    "company, then ratings": networks["pretrained start"].embeddings(),
    "ratings alone": networks["60% dropout"].embeddings(),
}
shared = vectors.index.intersection(spaces["ratings alone"].index)
spaces = {name: space.loc[shared] for name, space in spaces.items()}
show(pd.DataFrame({f"neighbours of “{word}”": {n: neighbours(s, word) for n, s in spaces.items()}}))

# %% [markdown]
# And here are the places of the opposites again. A place half way down the list is what chance
# would give.

# %%
pairs = [pair for pair in pairs if set(pair) <= set(shared)]
if pairs:
    places = pd.DataFrame({name: places_of_opposites(space) for name, space in spaces.items()})
    show(places.rename_axis(f"among {len(shared) - 1:,} words"))

# %% [markdown] tags=["default-data"]
# With only 16 numbers, "good" starts among lukewarm words, "poor" included. Training on ratings
# drives "poor" and "bad" away, and draws "nice" in. "Disappointed" and "pleased" part ways too,
# while "small" and "large", both complaints, stay close if they started close. With ratings alone,
# a vector keeps little but its push on the rating, so the neighbours are unrelated words that push
# about as hard.

# %% [markdown]
# ## Does it beat a linear model?
#
# The chosen network is trained on all the training reviews, to find its best pass there, and
# recorded for [the report](09_evaluation_report.ipynb). The linear model is logistic regression on
# the same words and bigrams.

# %%
network = networks[chosen]
if len(tokens.train) > LIMIT:
    network, linear = trained(tokens, **network.get_params()), study.linear().predictions
final = sweep(network, tokens, passes=[network.best_pass_])
recorded = {
    BASELINE: study.baseline.predictions,
    "Averaged word vectors": study.record("Averaged word vectors", averaged[best_mean]),
    "Neural network": study.record("Neural network", final),
    "Linear model": linear,
}
title = "How do embeddings compare with a linear model on the validation reviews?"
study.figure("comparison", plots.intervals(validation.table(recorded), title, BASELINE))

# %%
for name in ["Averaged word vectors", "Neural network"]:
    say(validation.compare(recorded, name, "Linear model"))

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
    recorded[predictor.FINE_TUNED] = encoder.predictions
    show(validation.table(recorded))
    a, b = encoder.model.trusts_
    say(f"It made {encoder.model.passes_:.1f} passes. The trusts are a = {a:.2f} and b = {b:.2f}.")
    say(validation.compare(recorded, predictor.FINE_TUNED, "Neural network"))
else:
    say("No fine-tuning was asked for in this run, so it is not on the leaderboard.")

# %% [markdown]
# The results below are *recorded* from `make benchmark`, and do not change with your data. They are
# for `intfloat/e5-small-v2`, on test reviews without their titles. Its rival, nlptown, is a larger
# encoder that comes already trained on product reviews, and learns nothing from ours. Each cell
# holds the accuracy, then the soft RMSE.

# %%
show(benchmarks.encoders.scores())

# %%
title = "Recorded: how far ahead is the fine-tuned encoder?"
study.figure("encoder", plots.intervals(benchmarks.encoders.leads(), title))

# %% [markdown]
# The price is time. "Threads" are those used to fit. Scoring is timed on one, on which the stacked
# model scores tens of thousands of reviews a second.

# %%
show(benchmarks.encoders.costs())

# %% [markdown]
# Does reading help with helpfulness too? Here an encoder learned the share of voters who found a
# review helpful, on Amazon reviews of novels, and stands beside the stacked model of
# [notebook 08](08_helpfulness.ipynb).

# %%
show(helpfulness := benchmarks.encoders.helpfulness())
verdicts = helpfulness["change in RMSE (points)"].dropna().map(lambda change: change.verdict)
say(*(f"“{name}” against the stacked model, in RMSE: {v}." for name, v in verdicts.items()))

# %% [markdown]
# ## What this does not show
#
# Each network was trained once, and another random start would move its score a little, so small
# differences between settings are not findings. The small network had more settings tried on these
# validation reviews than the linear model did, which flatters it; the test rows will tell. We do
# not know all that the encoders read before they came to us, and it may include some of these
# public reviews. [Notebook 07](07_stacked_model.ipynb) looks for accuracy that costs less: it
# counts words as well as it can, and then borrows an encoder without training it.
