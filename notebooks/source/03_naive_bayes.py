# %% [markdown]
# # How far does counting get?
#
# Naive Bayes learns by counting how often each word occurs with each rating. There is nothing to
# optimise, and it fits on one screen. We build it, check it, and find where it goes wrong. Then
# we set it beside two other classics: support vector machines and nearest neighbours.

# %%
import pandas as pd

from reviewkit import plots
from reviewkit.evaluation import Sweep, Trial, best_of, from_probabilities, listed, metrics, sweep
from reviewkit.study import BASELINE, Study, check, meaning, recorded, say, show
from reviewkit.text import BagOfWords, Cleaner

study = Study("03")

# %% [markdown]
# ## The model
#
# Bayes' rule says that the probability of a rating $r$ is proportional to its *prior*, how common
# it is, times the *likelihood* of the review's words given that rating. The naive part is to
# pretend that the words are independent, so that their likelihoods multiply:
#
# $$P(r \mid \text{review}) \propto P(r) \prod_{w \in \text{review}} P(w \mid r)$$
#
# Two things go wrong. First, a word never seen with a rating would rule that rating out, whatever
# else the review says. *Laplace smoothing* pretends that each word was seen $\alpha$ more times. If
# $n_{w,r}$ counts the word with the rating, $n_r$ counts all the rating's words, and $V$ is the
# dictionary:
#
# $$P(w \mid r) = \frac{n_{w,r} + \alpha}{n_r + \alpha \, |V|}$$
#
# Second, a product of many small numbers is too small for a computer. The sum of their logarithms
# is not. Take a review of 150 words, each with probability 0.001:

# %%
import numpy as np

chances = np.full(150, 0.001)
say(f"The product is {chances.prod()}. The sum of the logarithms is {np.log(chances).sum():.1f}.")

# %% [markdown]
# So the model works with logarithms, and `log_softmax` scales the results to sum to one at the end.

# %% tags=["definition"]
from reviewkit.models.softmax import log_softmax, one_hot

# %% [markdown]
# Here is the whole model. Change it if you like: open [its notebook](03_naive_bayes.ipynb?download) with
# `.venv/bin/jupyter lab`, and everything below uses your version.

# %% tags=["definition"]
from reviewkit.models.naive_bayes import NaiveBayes

# %% [markdown]
# ## Is it right?
#
# scikit-learn's `MultinomialNB` is the same model, so it should give the same probabilities. The
# input is the count of every word that the training reviews use twice or more.

# %%
tokens = study.features(Cleaner())
words = tokens.then(BagOfWords(size=None, min_count=2))
ours = NaiveBayes(alpha=1).fit(words.train, words.train_steps)

# %%
from sklearn.naive_bayes import MultinomialNB

theirs = MultinomialNB(alpha=1).fit(words.train, words.train_steps)
check(
    np.allclose(ours.predict_proba(words.validation), theirs.predict_proba(words.validation)),
    f"The two agree on all {len(study.validation):,} validation reviews.",
    "Its probabilities are not those of scikit-learn's MultinomialNB.",
)

# %% [markdown]
# ## One review, worked through
#
# For each rating, we start from the logarithm of its prior, and add each word's log likelihood. The
# rating with the highest sum wins. To get each rating's chance, exponentiate the sums and divide by
# their total. Try a review of your own in `review`.

# %%
review = "Nice color but poor quality"
ratings = [f"{rating:g}" for rating in study.scale[ours.classes_]]
likelihoods = pd.DataFrame(ours.log_likelihood_, words.terms, ratings)
known = [word for word in Cleaner().transform([review])[0] if word in likelihoods.index]
prior = pd.DataFrame([ours.log_prior_], ["log prior"], ratings)
working = pd.concat([prior, likelihoods.loc[known].rename("+ {}".format)])
working.loc["= sum"] = working.sum()
chances = np.exp(log_softmax(working.loc[["= sum"]].to_numpy()))[0]
working = working.map("{:.1f}".format).rename_axis("rating")
working.loc["chance"] = [f"{chance:.0%}" for chance in chances]
show(working)

# %% [markdown] tags=["default-data"]
# Five stars starts well ahead, since it is the commonest rating. One word does most to undo that:
# "poor" costs five stars 11.3 and three stars only 7.9. Words that are not in the dictionary are
# ignored.

# %% [markdown]
# ## How much smoothing?
#
# Too little, and one rare word decides a review. Too much, and the counts drown, those of the rare
# ratings first. Accuracy counts a near miss and a wild one alike, so we choose $\alpha$ by soft RMSE,
# which charges for how far off a prediction is.

# %%
ALPHAS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10]
single = sweep(NaiveBayes(), words, by="soft RMSE", alpha=ALPHAS)
title = "How much smoothing does Naive Bayes need?"
study.figure("smoothing", plots.sweep(single, "alpha", title, study.baseline, xlabel="α"))

# %%
accuracies = single.table.set_index("alpha")["accuracy"]
say(
    f"Accuracy runs from {accuracies.min():.1%} at α = {accuracies.idxmin():g}",
    f"to {accuracies.max():.1%} at α = {accuracies.idxmax():g}.",
    f"Soft RMSE is lowest at α = {single.best['alpha']:g},",
    f"where accuracy is {single.best['accuracy']:.1%}.",
)

# %% [markdown]
# Bigrams overlap their words, so they are plainly not independent of them. Do they help all the
# same?

# %%
validation = study.scorer(study.validation)
pairs = tokens.then(BagOfWords(size=None, min_count=2, longest=2))
double = sweep(NaiveBayes(), pairs, by="soft RMSE", alpha=ALPHAS)
tried = {"single words": single, "with bigrams": double}
show(validation.table({name: result.predictions for name, result in tried.items()}))

# %%
kept = min(tried, key=lambda name: tried[name].best["soft RMSE"])
bayes = tried[kept]
change = validation.differences(double.predictions, single.predictions)["accuracy"]
say(
    f"Bigrams change accuracy by {change}.",
    meaning(
        change,
        better="What they tell of word order is worth more than the broken assumption costs.",
        worse="Here they bring more noise than news.",
        unclear="What they tell of word order and the noise that they bring about cancel out.",
    ),
    f"By soft RMSE we keep “{kept}”, at α = {bayes.best['alpha']:g}.",
)

# %% [markdown]
# ## Would more reviews help?
#
# We train on a sixteenth of the training reviews, then an eighth, and so on. Each time the
# dictionary holds only the terms that those reviews use twice.

# %%
shuffled = np.random.default_rng(0).permutation(len(study.train))


def accuracy_from(size: int, result: Sweep) -> float:
    features, rows = result.features, shuffled[:size]
    seen = np.flatnonzero(features.train[rows].sum(axis=0) >= 2)
    model = NaiveBayes(result.best["alpha"])
    model.fit(features.train[rows][:, seen], features.train_steps[rows])
    return model.score(features.validation[:, seen], study.validation["step"])


# %%
sizes = [max(len(shuffled) // part, 10) for part in (16, 8, 4, 2, 1)]
curve = [(name, size, accuracy_from(size, tried[name])) for name in tried for size in sizes]
curve = pd.DataFrame(curve, columns=["terms", "training reviews", "accuracy"])
title = "Does Naive Bayes gain from more reviews?"
study.figure("sizes", plots.lines(curve, ["training reviews"], "accuracy", "terms", title))

# %%
by_size = curve.pivot_table("accuracy", "training reviews", "terms")
leads = 100 * (by_size["with bigrams"] - by_size["single words"])
changes = listed(f"{lead:+z.1f} points with {size:,} reviews" for size, lead in leads.items())
say(f"Bigrams change accuracy by {changes}.")

# %% [markdown] tags=["default-data"]
# Both lines are still rising. With few reviews, hardly any bigram has been seen often enough to tell
# anything, so the two lines start close together.

# %% [markdown]
# The next figure goes further. `make benchmark` *recorded* it on a larger corpus, the English part of
# the Multilingual Amazon Reviews Corpus, whose five ratings are equally common, so that a guess gets
# 20%. It drew data sets of four sizes, trained on 70%, 80% or 90% of each, and scored the rest. Each
# point is the mean of twenty draws.

# %%
grid = recorded("sizes")
title = f"Recorded on {grid.index[0]}: does Naive Bayes gain from more reviews?"
study.figure("sizes_recorded", plots.lines(grid, ["reviews"], "accuracy", "share", title))

# %% [markdown]
# There, accuracy is still rising at 65,000 reviews, and their number matters far more than where
# the split falls.
#
# ## What if copies are left in?
#
# [Notebook 01](01_eda_and_word_clouds.ipynb) removed the copies before it split the reviews. To see
# why, we **plant** some: we copy a share of the validation reviews into the training set, as a
# random split does when a file holds reviews twice. These models are thrown away afterwards.

# %%
from scipy.sparse import vstack

steps = study.validation["step"].to_numpy()
copied_first = np.random.default_rng(0).permutation(len(steps))


def accuracy_with_copies(percent: int, result: Sweep) -> float:
    features, copies = result.features, copied_first[: len(steps) * percent // 100]
    X = vstack([features.train, features.validation[copies]])
    model = NaiveBayes(result.best["alpha"]).fit(X, np.r_[features.train_steps, steps[copies]])
    return model.score(features.validation, steps)


# %%
x = "validation reviews with a planted copy in train, in %"
curve = [(name, n, accuracy_with_copies(n, tried[name])) for name in tried for n in (0, 10, 25, 50)]
curve = pd.DataFrame(curve, columns=["terms", x, "accuracy"])
study.figure("copies", plots.lines(curve, [x], "accuracy", "terms", "Do copies flatter a model?"))

# %%
honest, *_, flattered = curve.query("terms == 'with bigrams'")["accuracy"]
say(
    f"With half of the reviews copied, the model with bigrams scores {flattered:.1%}.",
    f"On reviews that it has never seen, it scores {honest:.1%}, and only that figure tells how it",
    "will do on new ones.",
)

# %% [markdown] tags=["default-data"]
# The more terms a model has, the better it remembers a single review, and the more it gains. So
# copies do not only raise every score. They also exaggerate the lead of the model that memorises.

# %% [markdown]
# ## Where does it go wrong?
#
# In a *confusion matrix*, each row holds the validation reviews of one true rating, spread over the
# ratings predicted for them. The diagonal is right.

# %%
truth = validation.truth
title = "Which ratings does Naive Bayes confuse?"
study.figure("confusion", plots.confusion(truth, bayes.predictions, title))

# %% [markdown]
# A rating's *precision* is the share of its column that is right: when the model says this, can we
# believe it? Its *recall* is the share of its row that is right: how many of these reviews are
# found?

# %%
show(metrics.per_rating(truth, bayes.predictions))

# %% [markdown]
# A *ROC curve* takes one rating against the rest. We flag every review whose probability of that
# rating passes a threshold, and lower the threshold from 1 to 0. The area under the curve is the
# chance that a review of this rating gets a higher probability than a review of another.

# %%
from sklearn.metrics import auc, roc_curve

figure, [axes] = plots.canvas(
    "How well does Naive Bayes tell each rating from the rest?", height=4.2
)
for column, (rating, color) in enumerate(plots.rating_colors(study.scale).items()):
    if 0 < np.mean(truth == rating) < 1:
        false, true, _ = roc_curve(truth == rating, bayes.predictions.probabilities[:, column])
        axes.plot(false, true, color=color, label=f"rating {rating:g}: area {auc(false, true):.2f}")
axes.plot([0, 1], [0, 1], color=plots.GREY, linestyle="--", label="chance: area 0.50")
axes.set(xlabel="share of other reviews flagged", ylabel="share of this rating's reviews flagged")
figure.legend(loc="outside right center")
study.figure("roc", figure)

# %% [markdown] tags=["default-data"]
# The mistakes are mostly near misses, next to the diagonal. Four stars is the hardest rating to
# tell from the rest, since most of the rest are five-star reviews that say nearly the same things.

# %% [markdown]
# ## Two ways to score probabilities
#
# Soft RMSE looks only at the expected rating. If the truth is 3, a model that puts half on 1 and
# half on 5 scores perfectly. *Spread RMSE* charges each rating $k$ for its own distance from the
# truth $y$:
#
# $$\text{spread RMSE} = \sqrt{\text{mean} \sum_k p(k) \, (k - y)^2}$$
#
# Its square is soft RMSE's square plus the mean variance of the predictions, so it is never
# smaller.

# %%
finalists = {
    BASELINE: study.baseline.predictions,
    "Naive Bayes": study.record("Naive Bayes", bayes),
}
both = [metrics.METRICS["soft RMSE"], metrics.METRICS["spread RMSE"]]
show(study.scorer(study.validation, metrics=both).table(finalists))

# %% [markdown]
# Do not choose a model by spread RMSE: it rewards certainty, deserved or not. Naive Bayes tends to
# be too certain, because it counts related words as separate pieces of evidence.

# %%
confidence = bayes.predictions.probabilities.max(axis=1).mean()
say(
    f"On average it gives its likeliest rating a probability of {confidence:.0%}.",
    f"That rating is right {bayes.best['accuracy']:.0%} of the time.",
    "If its probabilities could be taken at their word, those two figures would be equal.",
)

# %% [markdown]
# ## Does a support vector machine do better?
#
# A *support vector machine* (SVM) draws the widest boundary that it can between two ratings. `C` is
# the price of a training review on the wrong side. A *kernel* bends the boundary: a polynomial of
# degree 2, for example, sees pairs of words anywhere in a review. An SVM gives no probabilities, so
# we choose its settings by accuracy.
#
# The input is TF-IDF, as in [notebook 02](02_bag_of_words.ipynb). Its rows have length 1, so each
# kernel is a function of the dot product of two reviews, which we need to work out only once. Every
# review is compared with every other, which is slow, so these SVMs learn from at most 3,000.

# %%
from typing import Any, Self

from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.metrics.pairwise import linear_kernel


class DotProducts(TransformerMixin, BaseEstimator):
    def fit(self, X: Any, y: Any = None) -> Self:
        self.training_rows_ = X
        return self

    def transform(self, X: Any) -> np.ndarray:
        return linear_kernel(X, self.training_rows_)


KERNELS = {
    "linear": lambda dot: dot,
    "degree 2": lambda dot: (dot + 1) ** 2,
    "Gaussian": lambda dot: np.exp(2 * (dot - 1)),
}

# %%
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC, LinearSVC

SVM_LIMIT, TFIDF = 3_000, TfidfTransformer(sublinear_tf=True)
dots = study.features(*words.steps, TFIDF, DotProducts(), limit=SVM_LIMIT)
accuracies, svm = {}, None
for name, kernel in KERNELS.items():
    bent = dots.then(FunctionTransformer(kernel))
    result = sweep(SVC(kernel="precomputed"), bent, by="accuracy", C=[0.3, 1, 3])
    accuracies[name] = result.table.set_index("C")["accuracy"].rename("C = {:g}".format)
    svm = max(svm or result, result, key=lambda each: each.best["accuracy"])
show(pd.DataFrame(accuracies).T.rename_axis("validation accuracy"), ".1%")

# %% [markdown] tags=["default-data"]
# Each kernel wants its own `C`, and given that, the three are level. Bending the boundary buys
# nothing here.

# %% [markdown]
# Without a kernel there is a much faster method, which can learn from every training review and
# from bigrams too.

# %%
linear = sweep(
    LinearSVC(tol=0.01, random_state=0), pairs.then(TFIDF), by="accuracy", C=[0.1, 0.3, 1]
)
finalists["Kernel SVM"] = study.record("Kernel SVM", svm, limit=SVM_LIMIT)
finalists["Linear SVM"] = study.record("Linear SVM", linear)
say(f"It reaches {linear.best['accuracy']:.1%}, at C = {linear.best['C']:g}.")

# %% [markdown]
# ## Do nearest neighbours?
#
# *Nearest neighbours* learns nothing. It finds the $k$ training reviews whose TF-IDF vectors point
# most nearly the same way as the new one's, and lets them vote. The shares of the vote are its
# probabilities, so we choose $k$ by soft RMSE. One search for the nearest 150 serves every $k$.

# %%
from sklearn import set_config
from sklearn.neighbors import KNeighborsClassifier

set_config(working_memory=32)  # Megabytes of distances to hold at once.
NEIGHBOUR_LIMIT = 20_000
vectors = study.features(*words.steps, TFIDF, limit=NEIGHBOUR_LIMIT)
ks = [k for k in [1, 5, 15, 50, 150] if k <= len(vectors.train_steps)]
search = KNeighborsClassifier(max(ks), metric="cosine").fit(vectors.train, vectors.train_steps)
nearest = search.kneighbors(vectors.validation, return_distance=False)

# %%
from copy import copy


def vote(k: int) -> Trial:
    shares = one_hot(vectors.train_steps, search.classes_)[nearest[:, :k]].mean(axis=1)
    model = copy(search).set_params(n_neighbors=k)
    return Trial(model, from_probabilities(shares, search.classes_, study.scale))


neighbours = best_of(map(vote, ks), vectors, ["n_neighbors"], by="soft RMSE")
finalists["Nearest neighbours"] = study.record("Nearest neighbours", neighbours, NEIGHBOUR_LIMIT)
title = f"How many neighbours should vote, out of {len(vectors.train_steps):,} reviews?"
figure = plots.sweep(neighbours, "n_neighbors", title, study.baseline, xlabel="k")
study.figure("neighbours", figure)

# %% [markdown]
# ## So how far does counting get?
#
# An SVM gives a rating and no probabilities, so its expected rating is that whole rating. This
# counts against it in soft RMSE.

# %%
title = "How does Naive Bayes compare on the validation reviews?"
study.figure("comparison", plots.intervals(validation.table(finalists), title, BASELINE))

# %%
change = validation.differences(finalists["Linear SVM"], finalists["Naive Bayes"])["accuracy"]
say(
    f"Going from Naive Bayes to the linear SVM changes accuracy by {change}.",
    meaning(
        change,
        better="Searching for weights that work together beats counting each word alone.",
        worse="Here, counting each word alone beats searching for weights that work together.",
        unclear="So a single pass of counting comes close to a search for the best weights.",
    ),
)

# %% [markdown] tags=["default-data"]
# Counting gets a long way. Naive Bayes has by far the lowest soft RMSE, and only the linear SVM is
# more accurate. More reviews and bigrams did more for the SVM than any kernel. Of the four models,
# nearest neighbours is the least accurate, probably because two
# reviews look alike when they describe the same garment, whatever they think of it.

# %% [markdown]
# ## Does a published order hold?
#
# Ankit Rathore's RateMyPhone study ranked four of these models on up to 65,000 Amazon reviews of
# phones, split at random. `make benchmark` *recorded* ours on the test rows of a smaller sample of
# that data, without copies and split by product. So compare the order, and not the figures. The
# tree is that of [notebook 05](05_trees_and_ensembles.ipynb). The rows are in the published order,
# and a verdict of "better" confirms that a model is clearly ahead of the next.

# %%
show(classics := recorded("ratings.classics"))
confirmed = (classics["verdict"] == "better").sum()
say(f"Steps of the published order that are confirmed: {confirmed} of {len(classics) - 1}.")

# %% [markdown]
# ## What this does not show
#
# Where the kernel SVM learned from a sample, its score says what 3,000 reviews buy, and not what
# kernels could do with all the reviews. None of these models knows that the ratings are in order.
# And every setting was chosen on these same reviews, so the scores to quote are those of
# [the report](09_evaluation_report.ipynb). Next, [notebook 04](04_logistic_regression.ipynb) learns
# its weights, where Naive Bayes counted them.
#
# ## Exercises
#
# 1. Make the prior in `NaiveBayes` the same for every rating. The check against scikit-learn will
#    now say that yours differs. Which ratings gain recall, and what happens to accuracy?
# 2. Divide the scores in `predict_proba` by 10 before the softmax. Why does accuracy stay the same?
#    Find the divisor at which the model's confidence matches its accuracy.
# 3. Add a polynomial of degree 3 to `KERNELS`. Does it want a larger or a smaller `C`?
#
# ## References
#
# - The scikit-learn user guide, "Naive Bayes". It derives the model, warns of its probabilities, and
#   describes a variant for data in which some classes are rare.
# - Bo Pang, Lillian Lee and Shivakumar Vaithyanathan (2002), "Thumbs up? Sentiment Classification
#   using Machine Learning Techniques", *EMNLP*. It tries Naive Bayes and SVMs on film reviews.
