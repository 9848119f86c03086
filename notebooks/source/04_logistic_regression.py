# %% [markdown]
# # How does logistic regression learn?
#
# Naive Bayes counts its weights one word at a time. *Regularised multi-class logistic regression*
# (RMLR) searches for the weights that work best together, by walking downhill on a loss. We write
# the loss and its gradient, check them, and race three ways of walking. Then we train it in earnest
# and read what it has learned.

# %%
from contextlib import suppress

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from reviewkit import plots
from reviewkit.evaluation import Features, listed, metrics, sweep
from reviewkit.models import minibatches, softmax
from reviewkit.models.rmlr import RMLR, DivergenceError, gradient, loss
from reviewkit.study import BASELINE, Study, say, show, show_source
from reviewkit.text import FEWEST_SHARING, BagOfWords, Cleaner, NGrams

study = Study("04")
validation = study.scorer(study.validation)

# %% [markdown]
# ## From scores to probabilities
#
# A review is a sparse row $x$ of TF-IDF values. The weights $W$ have a row for each term and a
# column for each rating, and $b$ holds a bias for each rating. The *softmax* turns the scores $s$
# into probabilities:
#
# $$s = xW + b \qquad\qquad p_k = \frac{e^{s_k}}{\sum_j e^{s_j}}$$
#
# Written like that, it overflows on large scores. Subtracting the largest score from all of them
# leaves the answer the same, and nothing can overflow.

# %%
scores = np.array([[1000.0, 999.0, 990.0]])
with np.errstate(all="ignore"):
    as_written = np.exp(scores) / np.exp(scores).sum()
rows = {
    "score": scores[0],
    "as written": as_written[0],
    "stable": np.exp(softmax.log_softmax(scores))[0],
}
show(pd.DataFrame(rows).map("{:.4g}".format))

# %% [markdown]
# ## The loss and its gradient
#
# The loss is the mean log loss of the $n$ training reviews, plus a *penalty* $\lambda$ on large
# weights. Its *gradient* is its slope along each weight. With the probabilities in a matrix $P$,
# and a 1 in $Y$ for each review's true rating, it is just the errors carried back to the words that
# made them:
#
# $$L = -\frac{1}{n} \sum_i \log p_{i,y_i} + \frac{\lambda}{2} \|W\|^2 \qquad\qquad \nabla_W L = \frac{1}{n} X^\top (P - Y) + \lambda W$$

# %%
show_source(loss, gradient)

# %% [markdown]
# A wrong gradient often still goes downhill, so seeing the loss fall proves nothing. We check it by
# *finite differences*: nudge one number by a tiny $h$ each way, and see how much the loss moves.
#
# $$\frac{\partial L}{\partial w} \approx \frac{L(w + h) - L(w - h)}{2h}$$
#
# This check and the race below use a small problem, with single words only.

# %%
TFIDF, PENALTY = TfidfTransformer(sublinear_tf=True), 3e-4
small = study.features(Cleaner(), BagOfWords(2000), TFIDF, limit=3000)
X, y = small.train, small.train_steps
Y = pd.get_dummies(y).to_numpy(float)
random = np.random.default_rng(0)
W, b = random.normal(size=(X.shape[1], Y.shape[1])), random.normal(size=Y.shape[1])


def measured_slope(numbers: np.ndarray, place: int, h: float = 1e-5) -> float:
    original, losses = numbers.flat[place], []
    for nudge in (h, -h):
        numbers.flat[place] = original + nudge
        losses.append(loss(W, b, X, Y, PENALTY))
    numbers.flat[place] = original
    return (losses[0] - losses[1]) / (2 * h)


# %%
slope_W, slope_b = gradient(W, b, X, Y, PENALTY)
gaps = [abs(measured_slope(W, i) - slope_W.flat[i]) for i in random.integers(W.size, size=100)]
gaps += [abs(measured_slope(b, i) - slope_b[i]) for i in range(b.size)]
assert max(gaps) < 1e-8
say(
    f"The problem has {X.shape[0]:,} reviews and {X.shape[1]:,} words. Over 100 random weights and",
    f"every bias, formula and measurement differ by {max(gaps):.0e} at most.",
    f"A typical slope is {np.median(np.abs(slope_W)):.0e}.",
)

# %% [markdown]
# ## Three ways downhill
#
# Each step moves the weights against the gradient, by an amount that the *learning rate* $\eta$
# sets: $W \leftarrow W - \eta \, \nabla_W L$. A *pass* uses every training review once. The three
# methods differ only in how many reviews a step looks at.
#
# - **Full gradient descent** looks at all of them: one exact step a pass.
# - **Stochastic gradient descent** (SGD) looks at one: many noisy steps.
# - **Mini-batch** looks at 100.
#
# Noisy steps never settle unless they shrink, so for the last two the rate decays with each pass.

# %%
show_source(RMLR.descend, minibatches.minibatches)

# %% [markdown]
# With too high a rate, each step overshoots by more than the last. The model notices, and stops.

# %%
try:
    RMLR(PENALTY, learning_rate=100_000).fit(X, y)
except DivergenceError as error:
    say(str(error), lead="DivergenceError:")

# %% [markdown]
# For a fair race, each method gets the rate that does best in a short trial.


# %%
def tuned(model: RMLR, features: Features, rates: list[float], passes: int) -> RMLR:
    """The model, with the rate that reaches the lowest training loss in so many passes."""
    losses = {}
    for rate in rates:
        trial = RMLR(**model.get_params() | {"learning_rate": rate, "passes": passes})
        with suppress(DivergenceError):
            losses[rate] = trial.fit(features.train, features.train_steps).history_[-1]["loss"]
    return model.set_params(learning_rate=min(losses, key=losses.get))


RATES = [1, 3, 10, 30, 100]

# %%
racers = {
    "full": tuned(RMLR(PENALTY, batch_size=None, decay=0, passes=1500), small, RATES, 100),
    "mini-batch": tuned(RMLR(PENALTY, batch_size=100, decay=0.3, passes=300), small, RATES, 10),
    "SGD": tuned(RMLR(PENALTY, batch_size=1, decay=0.3, passes=12), small, [0.1, 0.3, 1], 3),
}
say(f"Learning rates: {listed(f'{m.learning_rate:g} for {name}' for name, m in racers.items())}.")

# %% [markdown]
# The finish line is the lowest loss that exists. The loss is a bowl with one bottom, and
# scikit-learn finds it with Newton's method. Its `C` is our $1 / (\lambda n)$.


# %%
def optimum(features: Features, penalty: float) -> float:
    """Our loss, at the weights that scikit-learn finds."""
    X, y = features.train, features.train_steps
    two = len(set(y)) == 2  # With two ratings it keeps one column: our second minus our first.
    model = LogisticRegression(C=(1 + two) / (penalty * len(y)), solver="newton-cg", tol=1e-9)
    model.fit(X, y)
    W, b = model.coef_.T, model.intercept_
    if two:
        W, b = W * [-0.5, 0.5], b * [-0.5, 0.5]
    return loss(W, b, X, pd.get_dummies(y).to_numpy(float), penalty)


# %%
lowest = optimum(small, PENALTY)
race = pd.concat(pd.DataFrame(m.fit(X, y).history_[1:]).assign(method=n) for n, m in racers.items())
race["loss above the optimum"] = (race["loss"] - lowest).clip(lower=1e-10)
title = "Which way down is fastest: by passes, and by the clock?"
figure = plots.lines(race, ["pass", "seconds"], "loss above the optimum", "method", title, log="xy")
study.figure("race", figure)

# %%
near = race[race["loss above the optimum"] < 0.01].groupby("method").first()
ends = race.groupby("method", sort=False).last()
summary = {"passes to within 0.01": near["pass"], "seconds to within 0.01": near["seconds"]}
summary |= {"passes run": ends["pass"], "final gap": ends["loss above the optimum"]}
show(pd.DataFrame(summary, ends.index), {"passes to within 0.01": ".0f", "final gap": ".0e"})
say(f"scikit-learn's loss is {lowest:.6f}. The lowest of ours is {ends['loss'].min():.6f}.")

# %% [markdown] tags=["default-data"]
# Counted in passes, SGD and mini-batch are level, and far ahead of full descent. By the clock SGD
# comes last, because each of its tiny steps pays the full cost of a Python call. Full descent, free
# of noise, is the one that goes all the way to the optimum. For predicting, near is enough, so we
# go on with mini-batches.

# %% [markdown]
# ## How large a penalty?
#
# Now the real problem: every training review, up to 30,000 of the most frequent words and bigrams,
# and mini-batches. With so many weights, the model can learn the training reviews by heart. The
# penalty makes each weight earn its size. We choose it by validation log loss. The smaller the
# penalty, the further off the optimum is, and a fixed number of passes may stop short of it.

# %%
features = study.features(Cleaner(), NGrams(2), BagOfWords(30_000, min_count=2), TFIDF)
rate = tuned(RMLR(penalty=1e-5, decay=0.3), features, RATES, 5).learning_rate
model = RMLR(learning_rate=rate, decay=0.3, passes=30)
penalised = sweep(model, features, penalty=[1e-6, 3e-6, 1e-5, 2e-5, 5e-5, 2e-4, 1e-3])
title, shown = "How large a penalty does RMLR need?", ["accuracy", "log loss"]
figure = plots.sweep(penalised, "penalty", title, study.baseline, xlabel="penalty λ", metrics=shown)
study.figure("penalty", figure)

# %%
penalty = penalised.best["penalty"]
say(
    f"Log loss is lowest at λ = {penalty:g}. There, {model.passes} passes at a rate of {rate:g} reach",
    f"a training loss of {penalised.model.history_[-1]['loss']:.4f}.",
    f"scikit-learn's optimum is {optimum(features, penalty):.4f}.",
)

# %% [markdown]
# ## Or just stop early?
#
# The weights start at zero and grow, so stopping early keeps them small too. Here there is no
# penalty. We watch the validation loss, stop when it has not improved for a while, and keep the
# best pass. Shorter steps let us stop more precisely.

# %%
unpenalised = RMLR(penalty=0, learning_rate=rate / 10, decay=0, passes=100, patience=15)
held_out = features.validation, study.validation["step"]
unpenalised.fit(features.train, features.train_steps, validation=held_out)
history = pd.DataFrame(unpenalised.history_)
history = history.rename(columns={"loss": "train", "validation loss": "validation"})
curves = history.melt("pass", ["train", "validation"], "rows", "log loss")
title, mark = "When does more training stop helping?", (unpenalised.best_pass_, "best pass")
study.figure("early_stopping", plots.lines(curves, ["pass"], "log loss", "rows", title, mark=mark))

# %%
stopped = sweep(unpenalised, features, passes=[unpenalised.best_pass_])
cures = {"penalty": penalised, "early stopping": stopped}
judge = study.scorer(study.validation, metrics=[metrics.METRICS[name] for name in shown])
kept = min(cures, key=lambda name: cures[name].best["log loss"])
say(judge.compare({n: r.predictions for n, r in cures.items()}, "early stopping", "penalty"))
say(f"The best pass is {unpenalised.best_pass_}. We keep “{kept}”, which has the lower log loss.")

# %% [markdown]
# ## How good is it?

# %%
name = "Logistic regression (RMLR)"
recorded = {BASELINE: study.baseline.predictions, name: study.record(name, cures[kept])}
show(validation.table(recorded))
say(validation.compare(recorded, name, BASELINE))

# %% [markdown]
# One accuracy can hide a lot. Here it is for each true rating.

# %%
title = "How often does RMLR get each rating right?"
study.figure("accuracy_by_rating", plots.recall(validation.truth, recorded[name], title))

# %%
recalls = metrics.per_rating(validation.truth, recorded[name])["recall"]
say(
    f"It finds {recalls.max():.0%} of the reviews rated {recalls.idxmax():g},",
    f"and {recalls.min():.0%} of those rated {recalls.idxmin():g}.",
)

# %% [markdown]
# ## Which words weigh most?
#
# A term's weight for a rating is how far it raises that rating's score. We list only terms that
# three reviews or more share, since a rarer one may be somebody's name.

# %%
best = cures[kept].model
weights = pd.DataFrame(best.weights_, features.terms, study.scale[best.classes_])
weights = weights[(features.train > 0).sum(axis=0).A1 >= FEWEST_SHARING]
title = "Which terms weigh most for each rating?"
study.figure("weights", plots.word_weights(weights.reindex(columns=study.scale), title))

# %% [markdown] tags=["default-data"]
# The ends of the scale have verdicts, and the middle has hedges: "but" and "however" for three
# stars, "a little" for four. Two stars is the rating of "wanted to" and "to love".

# %% [markdown]
# ## What this does not show
#
# A weight is an association in these reviews, not a word's meaning, and terms that occur together
# share it. The race's seconds are those of NumPy on one machine: compiled code would make SGD's
# small steps far cheaper. And RMLR treats the ratings as unordered, so what it learns about one
# rating tells it nothing about the next. [The report](09_evaluation_report.ipynb) sets it beside
# the other models on the test rows.
#
# Next, [notebook 05](05_trees_and_ensembles.ipynb) asks questions in place of adding weights.
