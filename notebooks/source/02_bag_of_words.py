# %% [markdown]
# # How does text become numbers, and which way is best?
#
# A model needs a row of numbers for each review. The simplest is a *bag of words*: how often each
# word occurs, with the order thrown away. We build one from scratch and set four baselines. Then we
# try the usual improvements one at a time, and measure what each buys.

# %%
import pandas as pd

from reviewkit import plots
from reviewkit.evaluation import METRICS, Features, Sweep, listed, sweep
from reviewkit.study import BASELINE, Study, meaning, say, show
from reviewkit.text import FEWEST_SHARING, FULL, LIGHT, Cleaner, is_word, polar_counts

study = Study("02")

# %% [markdown]
# ## A bag of words, from scratch
#
# A *term* is a token, or later on a short run of tokens. The *dictionary* gives each of the most
# frequent terms a column, and a review's row holds how often it uses each. Other terms are ignored.
# Nearly every count is zero, so the matrix is *sparse*: it stores only the cells above zero.
#
# `occurrences` lists each place where a term occurs, with the review that it is in. The rest is
# below. Change it if you like: open [its notebook](02_bag_of_words.ipynb?download) with
# `.venv/bin/jupyter lab`, and everything after this cell uses your version.

# %% tags=["definition"]
from reviewkit.text.bag_of_words import BagOfWords

# %% [markdown]
# Here are three toy reviews and a dictionary of four. "Bad" and "price" occur only once, and do not
# get in.

# %%
toy = ["good fit good color", "not good", "bad fit not color price"]
bag = BagOfWords(size=4)
toy_counts = bag.fit_transform(Cleaner().transform(toy))
show(pd.DataFrame(toy_counts.toarray().astype(int), toy, list(bag.vocabulary_)))

# %% [markdown]
# Now the real reviews, after the light cleaning of [notebook 01](01_eda_and_word_clouds.ipynb),
# with a dictionary of 500 tokens. A model reads the title, where there is one, and then the text.
# `study.features` fits each step on the training reviews and applies it to the validation reviews
# too, and `then` adds more steps.

# %%
LIMIT = 75_000 // len(study.scale)  # Experiments learn from at most so many; recorded models, all.
tokens = study.features(Cleaner(LIGHT), limit=LIMIT)
counts = tokens.then(BagOfWords(size=500))
rows, columns = counts.train.shape
say(
    f"The matrix has {rows:,} rows and {columns} columns.",
    f"{counts.train.nnz / (rows * columns):.1%} of its cells are above zero.",
)
if rows < len(study.train):
    say(f"The rows are a sample of the {len(study.train):,} in train.")

# %% [markdown]
# ## Four baselines
#
# 1. **Majority class** ignores the text and guesses the commonest rating. Its probabilities are the
#    ratings' shares of the training reviews.
# 2. **Word counting** takes the number of positive words minus the number of negative ones, by the
#    lexicon. It learns only which rating goes with that one number.
# 3. **Linear regression** gives each token a weight, adds them up, and rounds to a rating.
# 4. **Logistic regression** gives each token a weight for each rating, and turns the sums into
#    probabilities. [Notebook 04](04_logistic_regression.ipynb) builds both regressions from scratch.
#
# Logistic regression has a setting, `C`: the smaller it is, the closer the weights stay to zero.
# `sweep` tries each value, and keeps the one with the lowest validation *log loss*. That is the mean
# of $-\log p$, where $p$ is the probability given to the true rating. Log loss is steadier than
# accuracy, and it punishes misplaced confidence.

# %%
import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import FunctionTransformer


def logistic(features: Features, C: list[float]) -> Sweep:
    return sweep(LogisticRegression(solver="newton-cg", max_iter=500), features, C=C)


def balance(documents: list[list[str]]) -> np.ndarray:
    return polar_counts(documents) @ [[1], [-1]]


# %% [markdown]
# `study.record` puts a model on the leaderboard of [the report](09_evaluation_report.ipynb), and
# gives back its predictions for the validation reviews.

# %%
baselines = {
    "Word counting": logistic(tokens.then(FunctionTransformer(balance)), C=[1]),
    "Linear regression, 500 words": sweep(LinearRegression(), counts, by="soft RMSE"),
    "Logistic regression, 500 words": logistic(counts, C=[0.01, 0.03, 0.1]),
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
validation = study.scorer(study.validation)
title = "How good are the baselines on the validation reviews?"
study.figure("baselines", plots.intervals(validation.table(recorded), title, BASELINE))

# %% [markdown] tags=["default-data"]
# Linear regression is less accurate than ignoring the text, and yet its soft RMSE is far better. It
# hedges towards the middle, so it is often near and seldom exact. That is why the report gives both
# scores.

# %% [markdown]
# Two intervals can overlap when one model is reliably better, because some reviews are hard for
# every model. So we compare models by their *paired difference*, on the same reviews, and believe a
# difference only when its interval, in brackets, excludes zero.

# %%
learned, looked_up = recorded["Logistic regression, 500 words"], recorded["Word counting"]
change = validation.differences(learned, looked_up)["accuracy"]
say(
    f"Learning a weight for each word, in place of looking it up, changes accuracy by {change}.",
    meaning(
        change,
        better="These reviews are a better guide to their own words than a general word list is.",
        worse="These reviews teach the model less than the word list already knows.",
        unclear="So these reviews have not been shown to teach more than the word list knows.",
    ),
)

# %% [markdown]
# ## What does a larger dictionary buy? And TF-IDF?
#
# From here on the model is logistic regression and only its input changes. A dictionary's size is a
# ceiling, which a small data set may not reach.
#
# Counts let common words and long reviews dominate. *TF-IDF* damps a repeated word, and weighs each
# word by its rarity: of $N$ reviews, $N_w$ contain the word $w$. Each row is then scaled to
# length 1. The numbers are smaller than counts, so they want a larger `C`.
#
# $$x_w = (1 + \log \text{count}_w) \left(1 + \log \frac{1 + N}{1 + N_w}\right)$$

# %%
from sklearn.feature_extraction.text import TfidfTransformer

TFIDF = TfidfTransformer(sublinear_tf=True)
every_word = tokens.then(BagOfWords(size=None, min_count=2))
sizes = {
    "counts, 500 words": baselines["Logistic regression, 500 words"],
    "counts, every word seen twice": logistic(every_word, C=[0.03, 0.1]),
    "TF-IDF, 500 words": logistic(counts.then(TFIDF), C=[1, 2]),
    "TF-IDF, every word seen twice": (words := logistic(every_word.then(TFIDF), C=[1, 2, 4])),
}

# %%
judge = study.scorer(study.validation, metrics=[METRICS["accuracy"], METRICS["log loss"]])


def gains(results: dict[str, Sweep]) -> pd.DataFrame:
    """Each result's paired difference from the first."""
    (_, first), *others = results.items()
    return judge.changes({name: result.predictions for name, result in others}, first.predictions)


title = "What do more words and TF-IDF gain over counts of 500 words?"
study.figure("dictionary", plots.intervals(gains(sizes), title))

# %% [markdown] tags=["default-data"]
# Rare words are worth a point and a half of accuracy. TF-IDF does little for accuracy, but it gives
# better probabilities, and the two gains in log loss nearly add up.

# %% [markdown]
# ## Why does "not good" fool single words?
#
# With single words, "not" has one weight. It has to pull "good" down and lift "bad" up, and no
# single number does both. An *n-gram* is a run of $n$ tokens, counted as a term of its own. With
# the *bigrams* "not good" and "not bad" in the dictionary, each gets its own weight. Four toy
# reviews show it.

# %%
from sklearn.pipeline import make_pipeline

toy, stars = ["good", "not good", "bad", "not bad"], [5, 1, 1, 5]
fitted = {"true rating": stars}
for name, longest in [("single words", 1), ("with bigrams", 2)]:
    model = make_pipeline(Cleaner(), BagOfWords(longest=longest), LinearRegression())
    fitted[name] = model.fit(toy, stars).predict(toy)
show(pd.DataFrame(fitted, index=toy), ".1f")

# %% [markdown]
# Single words cannot even fit the four reviews that they were trained on. Here are the expected
# ratings from two models trained on the real reviews. The second has the 30,000 most frequent words
# and bigrams. A bigram helps only if reviewers have used it.

# %%
bigrams = logistic(tokens.then(BagOfWords(30_000, min_count=2, longest=2), TFIDF), C=[1, 2, 4])
probes = ["good", "not good", "bad", "not bad", "disappointed", "not disappointed"]
both = {"single words": words, "with bigrams": bigrams}
show(pd.DataFrame({name: r.predict(probes).expected for name, r in both.items()}, probes), ".2f")

# %% [markdown] tags=["default-data"]
# With single words, "not" can only pull down, so "not bad" comes out worse than "bad". With bigrams
# it comes out better, though not yet good.

# %% [markdown]
# ## All n-grams, or only phrases?
#
# Most n-grams are accidents, such as "it and". We call one a *phrase* when its last word is
# predictable from the words before it:
#
# $$P(\text{last} \mid \text{rest}) = \frac{\text{count}(\text{rest, last})}{\text{count}(\text{rest})} \ge 10\%$$
#
# Is a dictionary of 30,000 terms better spent on phrases of two or three tokens?


# %%
from collections import Counter


class Phrases(BagOfWords):
    def dictionary(self, totals: Counter[str]) -> list[str]:
        def is_kept(term: str) -> bool:
            rest = term.rpartition(" ")[0]
            return not rest or totals[term] / totals[rest] >= 0.1

        return [term for term, _ in totals.most_common() if is_kept(term)][: self.size]


phrases = tokens.then(Phrases(30_000, min_count=2, longest=3), TFIDF)

# %%
shared = np.array(phrases.terms, object)[phrases.train.getnnz(axis=0) >= FEWEST_SHARING]
frequent = [term for term in shared[:500] if " " in term and is_word(term.replace(" ", ""))]
negated = {term for term in bigrams.features.terms if term.startswith("not ")}
say(
    f"The most frequent phrases are: {listed(frequent[:8], quoted=True)}.",
    f"The last model had {len(negated):,} bigrams that begin with “not”,",
    f"of which {len(negated.intersection(phrases.terms)):,} count as phrases.",
)

# %% [markdown]
# We set the phrases beside the most frequent runs of up to three tokens, predictable or not. Each
# dictionary has the same ceiling, so `C` stays as it was chosen for bigrams.

# %%
trigrams = tokens.then(BagOfWords(30_000, min_count=2, longest=3), TFIDF)
runs = {
    "single words": words,
    "words and bigrams": bigrams,
    "words, bigrams and trigrams": logistic(trigrams, [bigrams.best["C"]]),
    "words and phrases": logistic(phrases, [bigrams.best["C"]]),
}
study.figure("ngrams", plots.intervals(gains(runs), "What do n-grams gain over single words?"))

# %% [markdown] tags=["default-data"]
# Bigrams pay, clearly in log loss and perhaps in accuracy. Trigrams add nothing more.
# Phrases do no better than simply keeping the frequent terms, because their test asks
# whether a pair is predictable, not whether it matters. It keeps "it is" and throws out "not good".

# %% [markdown]
# ## Which cleaning steps help, and which hurt?
#
# We go back to the TF-IDF of single words, with its `C`. We take light cleaning away, and then add
# each of the harsher steps to it.

# %%
variants = {
    "no cleaning": (),
    "light, without punctuation": (*LIGHT, "punctuation"),
    "light, without stop words": (*LIGHT, "stop words"),
    "light, with lemmas": (*LIGHT, "lemmas"),
    "light, with stems": (*LIGHT, "stems"),
    "full cleaning": FULL,
}
cleaning = {"light cleaning": words}
for name, steps in variants.items():
    terms = study.features(Cleaner(steps), BagOfWords(size=None, min_count=2), limit=LIMIT)
    if terms.terms:
        cleaning[name] = logistic(terms.then(TFIDF), [words.best["C"]])
    else:
        say(f"“{name}” leaves no term that occurs twice, and so nothing to learn from.")
title = "What does other cleaning gain over light cleaning?"
study.figure("cleaning", plots.intervals(gains(cleaning), title))

# %% [markdown] tags=["default-data"]
# No step helps, and all of them together clearly hurt. What they remove, such as "!" and the past tense
# of "I wanted to love it", probably carries opinion. Light cleaning leaves the scores as they were,
# since these reviews have almost no markup or emoji. We keep it for messier data.

# %% [markdown]
# ## Which way is best?
#
# Of all the inputs tried above, we keep the one with the lowest validation log loss, and record its
# model.

# %%
tried = sizes | runs | cleaning
best = min(tried, key=lambda name: tried[name].best["log loss"])
final = tried[best]
if rows < len(study.train):  # More reviews want another C.
    everything = study.features(*final.features.steps)
    final = logistic(everything, [final.best["C"] / n for n in (4, 2, 1)])
name = "Logistic regression, best features"
recorded[name] = study.record(name, final)
show(validation.table(recorded))

# %%
change = validation.differences(recorded[name], learned)["soft RMSE"]
say(
    f"The best input is “{best}”, with C = {final.best['C']:g}.",
    f"Against counts of 500 words, it changes soft RMSE by {change}.",
    meaning(
        change,
        better="The model is the same, so all of that gain comes from how the text is counted.",
        worse="Its probabilities are better by log loss, but its expected rating is further off.",
        unclear="On these reviews, the plainest bag of words is about as good as any.",
    ),
)

# %% [markdown]
# ## What this does not show
#
# We made some two dozen comparisons on the same validation reviews, so one or two may look clear by
# chance, and the best score is a little flattered by having been picked. The test rows will correct
# for that. Each idea was also measured with one model, and another may want different input.
# [Notebook 03](03_naive_bayes.ipynb) tries three more.
#
# ## Exercises
#
# 1. Change `BagOfWords.matrix` to give 1 for a term that is present, however often it occurs. Run the
#    cells below it again. Do repeats tell the model anything?
# 2. Lower the threshold in `Phrases` to 1%. Which bigrams with "not" get in, and what happens to
#    the log loss?
# 3. Find two reviews of opposite meaning that have the same words and the same bigrams.
#
# ## References
#
# - Bo Pang, Lillian Lee and Shivakumar Vaithyanathan (2002), "Thumbs up? Sentiment Classification
#   using Machine Learning Techniques", *EMNLP*. On film reviews, learned models beat baselines that
#   people made by hand.
# - The scikit-learn user guide, "Feature extraction", on the bag of words, TF-IDF and their limits.
