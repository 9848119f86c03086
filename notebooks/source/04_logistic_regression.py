# %% [markdown]
# # How does logistic regression learn?
#
# Naive Bayes counts its weights one word at a time. A regression searches for the weights that work
# best together, by walking downhill on a *loss*, a number that says how wrong they are. We learn the
# walk on linear regression, where it can be followed by hand. Then we take the same walk with
# *regularised multi-class logistic regression* (RMLR), and read what that learns.

# %%
import pandas as pd

from reviewkit import plots
from reviewkit.evaluation import metrics, sweep
from reviewkit.models.rmlr import DivergenceError
from reviewkit.study import BASELINE, Study, check, meaning, say, show
from reviewkit.text import FEWEST_SHARING, BagOfWords, Cleaner

study = Study("04")

# %% [markdown]
# ## First, linear regression
#
# Linear regression multiplies each number in a review's row by a weight, and adds them up. With the
# rows in a matrix $X$, its predictions are $Xw$. The first column is all ones, so that its weight,
# the *bias*, is added to every review. The loss is half the mean squared error over the $n$ reviews.
#
# The loss's *gradient* is its slope along each weight. It is just the errors, carried back to the
# words that made them:
#
# $$L = \frac{1}{2n} \|Xw - y\|^2 \qquad\qquad \nabla_w L = \frac{1}{n} X^\top (Xw - y)$$

# %%
import numpy as np


def squared_loss(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return np.mean((X @ w - y) ** 2) / 2


def squared_gradient(w: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return X.T @ (X @ w - y) / len(y)


# %% [markdown]
# *Gradient descent* starts at zero and steps against the gradient, again and again. The *learning
# rate* $\eta$ sets the length of a step: $w \leftarrow w - \eta \, \nabla_w L$.


# %%
def descent(X: np.ndarray, y: np.ndarray, rate: float, steps: int) -> list[np.ndarray]:
    """The weights at the start, and after each step."""
    path = [np.zeros(X.shape[1])]
    for _ in range(steps):
        path.append(path[-1] - rate * squared_gradient(path[-1], X, y))
    return path


# %% [markdown]
# Take two toy reviews. One says "love" and has 5 stars, and the other does not and has 3. The answer
# is a bias of 3 and a weight of 2. At the start both predictions are 0, so the errors are −5 and −3.
# The slope is their mean, −4, for the bias, and −5 / 2 for "love", which only the first review has.
# At a rate of 0.5, the first step therefore goes to 2 and 1.25.

# %%
X, y = np.array([[1, 1], [1, 0]]), np.array([5, 3])
path = pd.DataFrame(descent(X, y, rate=0.5, steps=50), columns=["bias", "weight of “love”"])
path["loss"] = [squared_loss(w, X, y) for w in path.to_numpy()]
show(path.loc[[0, 1, 2, 5, 20, 50]].rename_axis("step"))

# %% [markdown]
# ## How long should a step be?
#
# Now up to 3,000 real reviews, and the counts of their 100 most frequent tokens. We scale each column
# to the same spread, or the rate that suits "the" would be far too small for the rest.

# %%
from sklearn.preprocessing import add_dummy_feature, scale


few = study.features(Cleaner(), limit=3000)
counts = few.then(BagOfWords(100))
X, y = add_dummy_feature(scale(counts.train.toarray())), counts.train_ratings

# %% [markdown]
# The loss is a bowl, steeper in some directions than in others. Across the steepest, a step that is
# too long lands higher up on the far side than it began, and the next one higher still. The other
# directions may hide that for a while. For this loss the limit is known: it is 2 divided by the bowl's
# greatest curvature. We try a rate far below that, one below it, and one just above.

# %%
limit = 2 / np.linalg.eigvalsh(X.T @ X / len(y)).max()
rates = {"too short": 0.05 * limit, "about right": 0.7 * limit, "too long": 1.05 * limit}
start = squared_loss(np.zeros(X.shape[1]), X, y)
walks = [
    (f"{name} (rate {rate:.2g})", step, squared_loss(w, X, y))
    for name, rate in rates.items()
    for step, w in enumerate(descent(X, y, rate, steps=60))
]
walks = pd.DataFrame(walks, columns=["rate", "step", "loss"]).query("loss <= 1.5 * @start")
study.figure(
    "rates", plots.lines(walks, ["step"], "loss", "rate", "Which learning rate gets down?")
)

# %% [markdown]
# Linear regression also has an exact solution, so we can see how near the walk gets to the bottom.

# %%
walked, exact = descent(X, y, rates["about right"], steps=500)[-1], np.linalg.lstsq(X, y)[0]
outside = (X @ walked < study.scale[0]) | (X @ walked > study.scale[-1])
say(
    f"After 500 steps the loss is {squared_loss(walked, X, y):.5f}, and the lowest possible is",
    f"{squared_loss(exact, X, y):.5f}. Of the model's predictions, {outside.mean():.0%} are off the",
    f"scale of {study.scale[0]:g} to {study.scale[-1]:g}.",
)

# %% [markdown]
# A sum of weights knows nothing of where the scale ends. It also cannot say "either the top rating
# or the bottom one", or how sure it is. For that we need a probability for each rating. There is
# then no exact solution, but the walk still works.
#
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

# %% tags=["definition"]
from reviewkit.models.softmax import log_softmax, one_hot

# %%
scores = np.array([1000.0, 999.0, 990.0])
with np.errstate(all="ignore"):
    as_written = np.exp(scores) / np.exp(scores).sum()
rows = {"score": scores, "as written": as_written, "stable": np.exp(log_softmax(scores[None]))[0]}
show(pd.DataFrame(rows).map("{:.4g}".format))

# %% [markdown]
# ## The loss and its gradient
#
# The loss is now the mean log loss of the training reviews, plus a *penalty* $\lambda$ on large
# weights. Put the probabilities in a matrix $P$, and a 1 in $Y$ for each review's true rating. The
# gradient then has the same form as linear regression's, with $P - Y$ as the errors:
#
# $$L = -\frac{1}{n} \sum_i \log p_{i,y_i} + \frac{\lambda}{2} \|W\|^2 \qquad\qquad \nabla_W L = \frac{1}{n} X^\top (P - Y) + \lambda W$$

# %% tags=["definition"]
from reviewkit.models.rmlr import loss, gradient

# %% [markdown]
# A wrong gradient often still goes downhill, so seeing the loss fall proves nothing. We check it by
# *finite differences*: nudge one number by a tiny $h$, and see how much the loss moves. A made-up
# problem of 10 reviews, 4 words and 3 ratings is enough.
#
# $$\frac{\partial L}{\partial w} \approx \frac{L(w + h) - L(w)}{h}$$

# %%
from scipy.optimize import approx_fprime

random = np.random.default_rng(0)
X, Y = random.random((10, 4)), one_hot(random.integers(3, size=10), range(3))
W, b = random.normal(size=(4, 3)), random.normal(size=3)

slope_W, slope_b = gradient(W, b, X, Y, penalty=0.1)
measured_W = approx_fprime(W.ravel(), lambda nudged: loss(nudged.reshape(4, 3), b, X, Y, 0.1))
measured_b = approx_fprime(b, lambda nudged: loss(W, nudged, X, Y, 0.1))
check(
    np.allclose(np.r_[slope_W.ravel(), slope_b], np.r_[measured_W, measured_b], atol=1e-6),
    f"Formula and measurement agree for all {W.size} weights and {b.size} biases.",
    "Its gradient is not the slope that we measure on its loss.",
)

# %% [markdown]
# ## Three ways downhill
#
# A *pass* uses every training review once. The three methods differ only in how many reviews a step
# looks at.
#
# - **Full gradient descent** looks at all of them, as `descent` did: one exact step a pass.
# - **Stochastic gradient descent** (SGD) looks at one: many noisy steps.
# - **Mini-batch** looks at 100.

# %% tags=["definition"]
from reviewkit.models.rmlr import minibatches  # noqa: F401

# %% [markdown]
# Noisy steps never settle unless they shrink, so the rate can *decay* with each pass. The walk is in
# `training`. Change it if you like: open [its notebook](04_logistic_regression.ipynb?download) with
# `.venv/bin/jupyter lab`, and everything below uses your version.

# %% tags=["definition"]
from reviewkit.models.rmlr import RMLR

# %% [markdown]
# We race the three on a small problem, of at most 1,000 reviews and 1,000 words. As before, too high
# a rate makes the loss grow. The model notices, and stops.

# %%
from sklearn.feature_extraction.text import TfidfTransformer


TFIDF, PENALTY = TfidfTransformer(sublinear_tf=True), 1e-3
small = study.features(Cleaner(), BagOfWords(1000), TFIDF, limit=1000)
X, y = small.train.toarray(), small.train_steps
try:
    RMLR(PENALTY, learning_rate=100_000).fit(X, y)
except DivergenceError as error:
    say(str(error), lead="DivergenceError:")

# %% [markdown]
# For a fair race, each method gets the rate that does best in a short trial.

# %%
from contextlib import suppress

from sklearn.base import clone


def tuned(model: RMLR, X: np.ndarray, y: np.ndarray, rates: list[float], passes: int) -> RMLR:
    """The model, with the rate that reaches the lowest training loss in so many passes."""
    losses = {}
    for rate in rates:
        trial = clone(model).set_params(learning_rate=rate, passes=passes)
        with suppress(DivergenceError):
            losses[rate] = trial.fit(X, y).losses_[-1]
    return model.set_params(learning_rate=min(losses, key=losses.get))


racers = {
    "full": tuned(RMLR(PENALTY, batch_size=None, decay=0, passes=200), X, y, [1, 3, 10, 30], 30),
    "mini-batch": tuned(RMLR(PENALTY, batch_size=100, decay=0.3, passes=30), X, y, [1, 10, 30], 5),
    "SGD": tuned(RMLR(PENALTY, batch_size=1, decay=0.3, passes=8), X, y, [0.1, 0.3], 2),
}

# %% [markdown]
# The finish line is the lowest loss that exists, and scikit-learn finds it with Newton's method. Its
# `C` is our $1 / (\lambda n)$.

# %%
from sklearn.linear_model import LogisticRegression

two = len(set(y)) == 2  # With two ratings it keeps one column: our second minus our first.
theirs = LogisticRegression(C=(2 if two else 1) / (PENALTY * len(y)), solver="newton-cg", tol=1e-8)
theirs.fit(X, y)
halves = np.array([-0.5, 0.5]) if two else 1
W, b = theirs.coef_.T * halves, theirs.intercept_ * halves
lowest = loss(W, b, X, one_hot(y, theirs.classes_), PENALTY)

# %% [markdown]
# There are two ways to count the work. A pass is the same amount of arithmetic for all three. But
# each step also has a fixed cost, for calling Python and for moving every weight.

# %%
race = pd.DataFrame(
    (name, done, done * max(1, round(len(y) / (model.batch_size or len(y)))), after - lowest)
    for name, model in racers.items()
    for done, after in enumerate(model.fit(X, y).losses_[1:], start=1)
).set_axis(["method", "passes", "steps", "loss above the lowest"], axis=1)
title = "Which way down takes the fewest passes, and which the fewest steps?"
figure = plots.lines(race, ["passes", "steps"], "loss above the lowest", "method", title, log="x")
study.figure("race", figure)

# %%
near = race[race["loss above the lowest"] < 0.01].groupby("method").first().reindex(racers)
near = near[["passes", "steps"]].astype(float).add_suffix(" to within 0.01")
show(near.assign(rate=[f"{model.learning_rate:g}" for model in racers.values()]), ",.0f")
say(f"scikit-learn's loss is {lowest:.4f}. Full descent ends at {racers['full'].losses_[-1]:.4f}.")

# %% [markdown] tags=["default-data"]
# A mini-batch step looks at a tenth of these reviews, and does nearly as much good as an exact one.
# So mini-batches need about as few passes as SGD, and only twice the steps of full descent. SGD needs
# a hundred times as many steps as they do. We go on with mini-batches.

# %% [markdown]
# ## How large a penalty?
#
# Now the real problem: every training review, up to 30,000 of the most frequent words and bigrams,
# and mini-batches. With so many weights, the model can learn the training reviews by heart. The
# penalty makes each weight earn its size. We choose it by validation log loss. The smaller the
# penalty, the further off the optimum is, and a fixed number of passes may stop short of it.

# %%
features = study.features(Cleaner(), BagOfWords(30_000, min_count=2, longest=2), TFIDF)
X, y = features.train, features.train_steps
model = tuned(RMLR(penalty=1e-5, decay=0.3, passes=10), X, y, [1, 10, 30, 100], 2)
penalised = sweep(model, features, penalty=[1e-6, 1e-5, 5e-5, 2e-4, 1e-3])
title, shown = "How large a penalty does RMLR need?", ["accuracy", "log loss"]
figure = plots.sweep(penalised, "penalty", title, study.baseline, xlabel="penalty λ", metrics=shown)
study.figure("penalty", figure)

# %% [markdown] tags=["default-data"]
# To the left the model trusts terms that it has seen only a few times. To the right it may hardly
# use any term, and slides back towards the majority class.

# %% [markdown]
# ## Or just stop early?
#
# The weights start at zero and grow, so stopping early keeps them small too. Here there is no
# penalty. We watch the validation loss, stop when it has not improved for a while, and keep the
# best pass. Shorter steps let us stop more precisely.

# %% tags=["definition"]
from reviewkit.evaluation.sweeps import stop_early

# %%
unpenalised = RMLR(penalty=0, learning_rate=model.learning_rate / 10, decay=0, passes=100)
stopped = stop_early(unpenalised, features, patience=8)
curves = stopped.table.rename(columns={"log loss on train": "train", "log loss": "validation"})
curves = curves.melt("passes", ["train", "validation"], "rows", "log loss")
title, mark = "When does more training stop helping?", (stopped.best["passes"], "best pass")
figure = plots.lines(curves, ["passes"], "log loss", "rows", title, mark=mark)
study.figure("early_stopping", figure)

# %%
cures = {"the penalty": penalised, "early stopping": stopped}
kept = min(cures, key=lambda name: cures[name].best["log loss"])
judge = study.scorer(study.validation, metrics=[metrics.METRICS["log loss"]])
change = judge.differences(stopped.predictions, penalised.predictions)["log loss"]
say(
    f"Stopping at pass {stopped.best['passes']}, in place of the best penalty, changes the log loss",
    f"by {change}.",
    meaning(
        change,
        better="So it did better here, and it took one training run in place of several.",
        worse="So the penalty did better here, though it took several training runs.",
        unclear="The two cures do about the same job, and stopping took only one run.",
    ),
    f"We keep {kept}.",
)

# %% [markdown]
# ## How good is it?

# %%
name = "Logistic regression (RMLR)"
recorded = {BASELINE: study.baseline.predictions, name: study.record(name, cures[kept])}
validation = study.scorer(study.validation)
show(validation.table(recorded))

# %% [markdown]
# One accuracy can hide a lot. Here it is for each true rating.

# %%
recalls = metrics.per_rating(validation.truth, recorded[name])["recall"]
title = "How often does RMLR get each rating right?"
study.figure("accuracy_by_rating", plots.rating_shares(recalls, "share predicted exactly", title))
say(
    f"It finds {recalls.max():.0%} of the reviews rated {recalls.idxmax():g},",
    f"and {recalls.min():.0%} of those rated {recalls.idxmin():g}.",
)

# %% [markdown] tags=["default-data"]
# When the words leave room for doubt, the likeliest rating is a common one. So most of the accuracy
# is earned on five-star reviews. To find unhappy customers, sort by the expected rating instead.

# %% [markdown]
# ## Which words weigh most?
#
# A term's weight for a rating is how far it raises that rating's score. We list only terms that
# three reviews or more share, since a rarer one may be somebody's name.

# %%
best = cures[kept].model
weights = pd.DataFrame(best.weights_, features.terms, study.scale[best.classes_])
weights = weights[features.train.getnnz(axis=0) >= FEWEST_SHARING]

# %%
figure, panels = plots.canvas("Which terms weigh most for each rating?", weights.shape[1], 2.8)
colors = plots.rating_colors(study.scale)
for axes, rating in zip(panels, weights, strict=True):
    plots.bars(axes, weights[rating].nlargest(10), "weight", colors[rating])
    axes.set_title(f"rating {rating:g}")
study.figure("weights", figure)

# %% [markdown] tags=["default-data"]
# The ends of the scale have verdicts, and the middle has hedges: "but" and "however" for three
# stars, "a little" for four. Two stars is the rating of "wanted to" and "to love".

# %% [markdown]
# ## What this does not show
#
# A weight is an association in these reviews, not a word's meaning, and terms that occur together
# share it. The race counts work, not seconds, and what a step costs depends on the code: compiled
# code makes SGD's small steps far cheaper. And RMLR treats the ratings as unordered, so what it
# learns about one rating tells it nothing about the next. [The report](09_evaluation_report.ipynb)
# sets it beside the other models on the test rows.
#
# Next, [notebook 05](05_trees_and_ensembles.ipynb) asks questions in place of adding weights.
#
# ## Exercises
#
# 1. On the two toy reviews, find by trial the highest rate at which `descent` still arrives. Compare
#    it with the limit from the curvature.
# 2. Take `scale` out of the real linear regression. How many more steps does the walk need?
# 3. Add *momentum* to `RMLR.training`: step along the gradient plus 0.9 times the last step. Run the
#    race again. Which of the three gains most?
#
# ## References
#
# - *Dive into Deep Learning*, "Linear Regression", which derives the exact solution and the walk.
# - *Dive into Deep Learning*, "Minibatch Stochastic Gradient Descent", which runs the same race by
#   the clock.
