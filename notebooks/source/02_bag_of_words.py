# %% [markdown]
# # How does text become numbers, and which way is best?
#
# A model needs a row of numbers for each review. The simplest is a *bag of words*: how often each
# word occurs, with the order thrown away. We build one from scratch and set four baselines. Then we
# try the usual improvements one at a time, and measure what each buys.

# %%
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from reviewkit import plots
from reviewkit.evaluation import METRICS, Features, Sweep, listed, sweep
from reviewkit.study import BASELINE, Study, say, show, show_source
from reviewkit.text import (
    FULL,
    LIGHT,
    BagOfWords,
    Cleaner,
    NGrams,
    Phrases,
    is_word,
    polar_counts,
    shared_terms,
)

study = Study("02")
validation = study.scorer(study.validation)

# %% [markdown]
# ## A bag of words, by hand
#
# The *dictionary* gives each of the most frequent tokens a column. A review's *count vector* holds
# how often it uses each. Other tokens are ignored. Here are three toy reviews, and a dictionary of
# four tokens: "bad" and "price" occur only once, and do not get in.

# %%
toy = ["good fit good color", "not good", "bad fit not color price"]
toy_tokens = Cleaner().transform(toy)
bag = BagOfWords(size=4).fit(toy_tokens)
show(pd.DataFrame(bag.transform(toy_tokens).toarray().astype(int), toy, list(bag.vocabulary_)))

# %% [markdown]
# That is all there is to it. Real count vectors are mostly zeros, so the matrix is *sparse*: it
# stores only the counts above zero, with their columns.

# %%
show_source(BagOfWords)

# %% [markdown]
# Now the real reviews, after the light cleaning of [notebook 01](01_eda_and_word_clouds.ipynb),
# with a dictionary of 500 tokens. A model reads the title, where there is one, and then the text.

# %%
LIMIT = 75_000 // len(
    study.scale
)  # Experiments learn from at most this many; recorded models, all.
tokens = study.features(Cleaner(LIGHT), limit=LIMIT)
counts = tokens.then(BagOfWords(size=500))
rows, columns = counts.train.shape
say(
    f"The matrix has {rows:,} rows and {columns} columns.",
    f"{counts.train.nnz / (rows * columns):.1%} of its cells are above zero.",
    f"The rows are a sample of the {len(study.train):,} in train." * (rows < len(study.train)),
)

# %% [markdown]
# ## Four baselines
#
# 1. **Majority class** ignores the text and guesses the commonest rating. Its probabilities are the
#    ratings' shares of the training reviews.
# 2. **Word counting** takes the number of positive words minus the number of negative ones, by the
#    lexicon. It learns only which rating goes with that one number.
# 3. **Linear regression** gives each token a weight, adds them up, and rounds to a rating.
# 4. **Logistic regression** gives each token a weight for each rating, and turns the sums into
#    probabilities. [Notebook 04](04_logistic_regression.ipynb) builds it from scratch.
#
# Logistic regression has a setting, `C`: the smaller it is, the closer the weights stay to zero. We
# choose it by validation *log loss*, the mean of $-\log p$, where $p$ is the probability given to
# the true rating. Log loss is steadier than accuracy, and it punishes misplaced confidence.


# %%
def logistic(features: Features, C: list[float]) -> Sweep:
    return sweep(LogisticRegression(solver="newton-cg", max_iter=500), features, C=C)


def balance(documents: list[list[str]]) -> np.ndarray:
    return polar_counts(documents) @ [[1], [-1]]


FOR_COUNTS, FOR_TFIDF = [0.01, 0.03, 0.1, 0.3], [1, 2, 4, 8]

# %%
baselines = {
    "Word counting": logistic(tokens.then(FunctionTransformer(balance)), C=[1]),
    "Linear regression, 500 words": sweep(LinearRegression(), counts, by="soft RMSE"),
    "Logistic regression, 500 words": logistic(counts, FOR_COUNTS),
}
recorded = {BASELINE: study.baseline.predictions}
recorded |= {name: study.record(name, result) for name, result in baselines.items()}

# %% [markdown]
# We score them in two ways. *Accuracy* is the share of reviews whose rating is predicted exactly,
# and treats a miss by one star like a miss by four. *Soft RMSE* does not. It is the root mean
# squared error of the *expected rating* $\hat{y}$, against the true rating $y$. Each rating $k$
# counts by its probability $p(k)$:
#
# $$\hat{y} = \sum_k p(k) \, k \qquad\qquad \text{soft RMSE} = \sqrt{\text{mean} \, (\hat{y} - y)^2}$$
#
# Each line is a 95% interval: how far the score might move with other reviews of the same kind. It
# comes from drawing the validation set again, with replacement, 1,000 times.

# %%
title = "How good are the baselines on the validation reviews?"
study.figure("baselines", plots.intervals(validation.table(recorded), title, BASELINE))

# %% [markdown]
# Two intervals can overlap when one model is reliably better, because some reviews are hard for
# every model. So we compare models by their *paired difference*, on the same reviews, and say
# "better" only when its interval excludes zero.

# %%
say(validation.compare(recorded, "Word counting", BASELINE))
say(validation.compare(recorded, "Logistic regression, 500 words", "Word counting"))
say(validation.compare(recorded, "Logistic regression, 500 words", "Linear regression, 500 words"))

# %% [markdown] tags=["default-data"]
# Linear regression is less accurate than ignoring the text, and yet its soft RMSE is far better. It
# hedges towards the middle, so it is often near and seldom exact. That is why the report gives both
# scores.

# %% [markdown]
# ## What does a larger dictionary buy? And TF-IDF?
#
# From here on the model is logistic regression and only its input changes, with `C` chosen anew for
# each input. We compare inputs by accuracy and by log loss, the score for which `C` shows each
# input at its best. A dictionary's size is a ceiling, which a small data set may not reach.
#
# Counts let common words and long reviews dominate. *TF-IDF* damps a repeated word, and weighs each
# word by its rarity: of $N$ reviews, $N_w$ contain the word $w$. Each row is then scaled to length
# 1.
#
# $$x_w = (1 + \log \text{count}_w) \left(1 + \log \frac{1 + N}{1 + N_w}\right)$$


# %%
experiments = study.scorer(study.validation, metrics=[METRICS["accuracy"], METRICS["log loss"]])


def tfidf(terms: Features, size: int | None = None) -> Features:
    return terms.then(BagOfWords(size, min_count=2), TfidfTransformer(sublinear_tf=True))


def compare(results: dict[str, Sweep], subject: str, title: str) -> None:
    """Draw each result's paired difference from the first."""
    (_, first), *others = results.items()
    changes = experiments.changes({name: r.predictions for name, r in others}, first.predictions)
    study.figure(subject, plots.intervals(changes, title))


# %%
sizes = {
    "counts, 500 words": baselines["Logistic regression, 500 words"],
    "counts, 2,000 words": logistic(tokens.then(BagOfWords(2000)), FOR_COUNTS),
    "counts, every word seen twice": logistic(tokens.then(BagOfWords(None, 2)), FOR_COUNTS),
    "TF-IDF, 500 words": logistic(tfidf(tokens, 500), FOR_TFIDF),
    "TF-IDF, 2,000 words": logistic(tfidf(tokens, 2000), FOR_TFIDF),
    "TF-IDF, every word seen twice": logistic(tfidf(tokens), FOR_TFIDF),
}
compare(sizes, "dictionary", "What do more words and TF-IDF gain over counts of 500 words?")

# %%
predictions = {name: result.predictions for name, result in sizes.items()}
say(experiments.compare(predictions, "TF-IDF, every word seen twice", "TF-IDF, 500 words"))
say(experiments.compare(predictions, "TF-IDF, 2,000 words", "counts, 2,000 words"))

# %% [markdown]
# ## Why does "not good" fool single words?
#
# With single words, "not" has one weight. It has to pull "good" down and lift "bad" up, and no
# single number does both. An *n-gram* is a run of $n$ tokens, counted as a term of its own. With
# the *bigrams* "not good" and "not bad" in the dictionary, each gets its own weight. Four toy
# reviews show it.

# %%
toy, stars = ["good", "not good", "bad", "not bad"], [5, 1, 1, 5]
fitted = {"true rating": stars}
for name, longest in [("single words", 1), ("with bigrams", 2)]:
    model = make_pipeline(Cleaner(), NGrams(longest), BagOfWords(), LinearRegression())
    fitted[name] = model.fit(toy, stars).predict(toy)
show(pd.DataFrame(fitted, index=toy), ".1f")

# %% [markdown]
# Single words cannot even fit the four reviews that they were trained on. Here are the expected
# ratings of two models trained on the real reviews. A bigram helps only if reviewers have used it.

# %%
words = sizes["TF-IDF, every word seen twice"]
bigrams = logistic(tfidf(tokens.then(NGrams(2))), FOR_TFIDF)
probes = ["good", "not good", "bad", "not bad", "disappointed", "not disappointed"]
both = {"single words": words, "with bigrams": bigrams}
show(pd.DataFrame({name: r.predict(probes).expected for name, r in both.items()}, probes), ".2f")

# %% [markdown] tags=["default-data"]
# With single words, "not" can only pull down, so "not bad" comes out worse than "bad". With bigrams
# it comes out better, though not yet good: few reviewers write it.

# %% [markdown]
# ## All n-grams, or only phrases?
#
# Most n-grams are accidents, such as "it and". We call one a *phrase* when its last word is
# predictable from the words before it:
#
# $$P(\text{last} \mid \text{rest}) = \frac{\text{count}(\text{rest, last})}{\text{count}(\text{rest})} \ge \text{threshold}$$
#
# Keeping only phrases makes the dictionary smaller. Does it keep the n-grams that matter? For
# comparison we also shrink it the plain way, by keeping the most frequent terms. "All" means all
# that were seen twice.

# %%
phrases = Phrases(longest=2, threshold=0.1).fit(tokens.train).phrases_
common = [term for term in bigrams.features.terms if " " in term and is_word(term.replace(" ", ""))]
negated = [term for term in common if term.startswith("not ")]
frequent = phrases.keys() & shared_terms(NGrams(2).transform(tokens.train))
say(
    f"At 10%, frequent phrases are {listed([t for t in common if t in frequent][:8], quoted=True)}."
)
say(f"Of {len(negated):,} bigrams that begin with “not”, {len(phrases.keys() & negated)} pass.")

# %%
runs = {"single words": words, "all bigrams": bigrams}
runs["all bigrams and trigrams"] = logistic(tfidf(tokens.then(NGrams(3))), FOR_TFIDF)
runs["bigrams, top 30,000 terms"] = top = logistic(tfidf(tokens.then(NGrams(2)), 30_000), FOR_TFIDF)
for threshold in [0.01, 0.1]:
    terms = tokens.then(Phrases(3, threshold))
    runs[f"phrases of 2 or 3, at {threshold:.0%}"] = logistic(tfidf(terms), FOR_TFIDF)
compare(runs, "ngrams", "What do n-grams gain over single words?")

# %%
scores = experiments.table({name: result.predictions for name, result in runs.items()})
show(scores.assign(columns=[result.features.train.shape[1] for result in runs.values()]))

# %% [markdown] tags=["default-data"]
# Bigrams pay, clearly in log loss and perhaps in accuracy, and trigrams add columns and little
# else. Phrases are no better than simply keeping the frequent terms. The test asks whether a pair
# is predictable, not whether it matters, and at 10% it throws out every bigram that begins with
# "not".

# %% [markdown]
# ## Which cleaning steps help, and which hurt?
#
# We start from no cleaning, with the top 30,000 words and bigrams, and switch on each step alone;
# then the light set, and the full set. `C` stays as it was chosen for that input.

# %%
variants = {"no cleaning": ()} | {step: (step,) for step in (*FULL, "stems")}
variants |= {"light cleaning": LIGHT, "full cleaning": FULL}
cleaning = {}
for name, steps in variants.items():
    terms = study.features(Cleaner(steps), NGrams(2), limit=LIMIT)
    if terms.then(BagOfWords(1, min_count=2)).terms:
        cleaning[name] = logistic(tfidf(terms, 30_000), [top.best["C"]])
    else:
        say(f"“{name}” leaves no term that occurs twice, and so nothing to learn from.")
compare(cleaning, "cleaning", "What does each cleaning step gain over no cleaning?")

# %%
predictions = {name: result.predictions for name, result in cleaning.items()}
if "full cleaning" in predictions:
    say(experiments.compare(predictions, "full cleaning", "light cleaning"))

# %% [markdown] tags=["default-data"]
# No single step clearly helps, and all of them together hurt the log loss. These reviews have
# almost no markup or emoji to clean. What full cleaning removes, such as "!" and the past tense of
# "I wanted to love it", probably carries opinion. Outside the trees, the other notebooks use light
# cleaning, which costs nothing here and is there for messier data.

# %% [markdown]
# ## Which way is best?
#
# Of all the inputs tried above, we keep the one with the lowest validation log loss, and record its
# model for [the report](09_evaluation_report.ipynb).

# %%
tried = (
    sizes
    | runs
    | {f"bigrams, top 30,000 terms, with {name}": result for name, result in cleaning.items()}
)
best = min(tried, key=lambda name: tried[name].best["log loss"])
name = "Logistic regression, best features"
final = tried[best]
if rows < len(study.train):  # More reviews want another C.
    final = logistic(
        study.features(*final.features.steps), [final.best["C"] / n for n in (4, 2, 1)]
    )
recorded[name] = study.record(name, final)
say(f"The best input is “{best}”, with C = {final.best['C']:g}.")
say(validation.compare(recorded, name, "Logistic regression, 500 words"))
show(validation.table(recorded))

# %% [markdown]
# ## What this does not show
#
# We made about fifty comparisons on the same validation reviews, so one or two may look clear by
# chance, and the best score is a little flattered by having been picked. The test rows will correct
# for that. Each idea was also measured with one model, and another may want different input.
# [Notebook 03](03_naive_bayes.ipynb) tries three more.
