# %% [markdown]
# # How far does counting go, and what does reading add?
#
# To a classifier, one star and two stars are as unrelated as cats and dogs. This notebook builds
# the *stacked model*, `reviewkit.RatingModel`, which asks ordered questions, needs no tuning, and
# trains in seconds. We take it apart to see what each part adds. Then we find the sentences that no
# counting can get right, and join it with a frozen encoder. That pair is what `reviewkit train`
# gives. Last we ask an analyst's questions. Every score here is on the validation reviews.

# %%
from itertools import pairwise

import numpy as np
import pandas as pd

from reviewkit import EncoderModel, RatingModel, plots
from reviewkit.evaluation import METRICS, Metric, Predictions, fit, listed, metrics, predict, sweep
from reviewkit.findings.contradictions import contradicted
from reviewkit.predictor import (
    JOINED,
    MEMBERS,
    STACKED,
    Lesson,
    bayes,
    between,
    fit_logistic,
    log_ratios,
    middle,
    moods,
    opening,
    spellings,
    thresholds,
)
from reviewkit.study import (
    BASELINE,
    Study,
    benchmarks,
    excerpts,
    record_joined,
    sample,
    say,
    show,
    show_source,
)
from reviewkit.text import TokenIds

# %%
study = Study("07")
validation = study.scorer(study.validation)
truth, scale = validation.truth, study.scale

# %% [markdown]
# ## What does it give?
#
# It is a scikit-learn estimator over raw texts. Type your own review here and run it again.

# %%
model = RatingModel().fit(study.train["document"], study.train["rating"])
review = "Lovely color, but it does not fit well and the fabric feels cheap."
[likeliest], [expected] = model.predict([review]), model.predict_expected([review])
[(low, high)] = model.predict_range([review])
say(
    f"The likeliest rating is {likeliest:g} and the expected rating is {expected:.1f}.",
    f"The 90% range is {low:g} to {high:g}.",
)

# %% [markdown]
# It also says why. A word's *push* is how far it moves the expected rating. The pushes add up to
# the distance from a review of the same length that says nothing. A phrase shares its push equally
# among its words.

# %%
study.figure("pushes", plots.pushes(model.explain(review), "Which words pushed the rating?"))

# %% [markdown]
# Here it is beside logistic regression on the TF-IDF of words and bigrams, the linear model of
# [notebook 02](02_bag_of_words.ipynb). Brackets hold 95% intervals.

# %%
stacked = study.record(STACKED, sweep(RatingModel(), study.features()))
rivals = {BASELINE: study.baseline.predictions, "Linear model": study.linear().predictions}
show(validation.table(rivals | {STACKED: stacked}))
say(validation.compare(rivals | {STACKED: stacked}, STACKED, "Linear model"))

# %% [markdown]
# ## How is it built?
#
# A *stack* has two layers. Its *members* each read the review and give a few scores. On top, a
# small logistic regression turns those scores, and the review's length, into probabilities. The top
# must learn from scores for reviews that the members have not seen, or it would trust them too
# much. So `fit` holds out a fifth of its reviews at a time, until it has scores for all of them or
# for 10,000. At the end it refits the members on all.
#
# A member gets a `Lesson`. Its `design` says which *terms*, words or phrases, each review holds.
# `steps` is each rating's place on the scale, from 0, and `size` is the number of ratings.
#
# ### Start with the usual classifier
#
# The first member asks "is it exactly $k$?" of each rating, with a logistic regression on which
# words a review holds. `spreads` says how large a weight $w$ may grow: the penalty is
# $\frac{1}{2} \sum (w / \text{spread})^2$.


# %%
def exactly(lesson: Lesson) -> np.ndarray:
    return fit_logistic(lesson.design, lesson.steps == np.arange(lesson.size), spreads=3)


# %% [markdown]
# ### Let Naive Bayes set the penalty
#
# Counting already tells us which terms matter. For one question, the *log ratio* of a term $t$ is
#
# $$r_t = \log \frac{P(t \mid \text{yes})}{P(t \mid \text{no})}$$
#
# It is near 0 for "the" and far from 0 for "awful". We give each term a spread that grows with it,
# so that the penalty falls hardest on the noise.


# %%
def exactly_with_ratios(lesson: Lesson) -> np.ndarray:
    answers = lesson.steps == np.arange(lesson.size)
    spreads = 4.5 * abs(log_ratios(lesson.design, answers)) ** 0.75
    return fit_logistic(lesson.design, answers, spreads)


# %% [markdown]
# ### Ask ordered questions
#
# Hardly a word means exactly four stars. "Is it more than $k$?" splits the reviews into a worse
# side and a better side, and words do take sides. Only the question changes.

# %%
show_source(thresholds)

# %% [markdown]
# ### Read more than single words
#
# - **Phrases** are here all runs of two and three tokens that occur at least twice: the n-grams of
#   [notebook 02](02_bag_of_words.ipynb), without its test of predictability.
# - **Negation** makes a word a different term from "not" or "never" to the end of its clause.
#   A denied fault, such as "no complaints" or "did not disappoint", becomes one word of praise.
# - **The opening** counts the first eight tokens again, as terms of their own.
# - **Spellings** give a shared weight to words with a run of four letters in common, so that the
#   typo "dissapointed" learns from "disappoints".
# - **Moods** give a shared weight to the lexicon's happy words, and another to its unhappy ones. So
#   the model knows a little about words that were not in its training reviews.
#
# Negation and moods are for English. On other languages they do next to nothing.
#
# ### Add second opinions
#
# Two more members join the stack: Naive Bayes itself, and one that asks how near the middle of the
# scale the rating is.

# %%
show_source(bayes, middle)

# %% [markdown]
# ## What does each part add?
#
# We start from single words and "exactly $k$?", and add one part at a time. We judge by *log loss*,
# which rewards a high probability on the true rating. It uses all the probabilities, so it shows a
# small gain that accuracy would lose in noise.

# %%
BARE = {"longest": 1, "negation": False, "scopes": (), "families": ()}
LADDER = {
    "words; exactly k?": BARE | {"members": [exactly]},
    "+ penalty from Naive Bayes": {"members": [exactly_with_ratios]},
    "more than k?, instead": {"members": [thresholds]},
    "+ phrases": {"longest": 3},
    "+ negation": {"negation": True},
    "+ the opening": {"scopes": (opening,)},
    "+ spellings": {"families": (spellings,)},
    "+ moods": {"families": (spellings, moods)},
    "+ Naive Bayes": {"members": (thresholds, bayes)},
    "+ the middle": {"members": (thresholds, bayes, middle)},
}

# %%
some = sample(study.train, 15_000)


def trained(
    rows: pd.DataFrame = some, on: pd.DataFrame = study.validation, **parts: object
) -> Predictions:
    """What a stack with these parts, trained on `rows`, predicts for the reviews `on`."""
    stack = fit(RatingModel(**parts), rows["document"], rows["rating"], scale)
    return predict(stack, on["document"], scale)


settings, rungs = {}, {}
for name, change in LADDER.items():
    settings |= change
    rungs[name] = trained(**settings)
assert settings == RatingModel().get_params()  # The last rung is the model that we ship.
whole = rungs["+ the middle"]

# %%
loss = study.scorer(study.validation, metrics=[METRICS["log loss"]])
gains = pd.concat(loss.changes({b: rungs[b]}, rungs[a]) for a, b in pairwise(rungs))
scores = [METRICS[name] for name in ("accuracy", "soft RMSE", "log loss")]
table = {name: {m.name: m.measure(truth, rung) for m in scores} for name, rung in rungs.items()}
show(pd.DataFrame(table).T.rename_axis(f"trained on {len(some):,} reviews"))
study.figure("parts", plots.intervals(gains, "What does each part add to those above it?"))

# %% [markdown] tags=["default-data"]
# Phrases add the most, and then the penalty from Naive Bayes. The ordered questions add nothing
# clear by themselves, because the top layer learns which ratings are neighbours either way. We keep
# them, since they do as well with one regression fewer.

# %% [markdown]
# ## What did we leave out?
#
# Four more ideas sound just as good: a term for each word in the closing ten tokens, or after
# "but"; phrases of four; and a regression on the rating itself. We add each to the whole model.


# %%
def closing(tokens: TokenIds) -> np.ndarray:
    return np.repeat(tokens.lengths, tokens.lengths) - tokens.before <= 10


def after_but(tokens: TokenIds) -> np.ndarray:
    return between(tokens, {"but", "however", "yet"}, {".", "!", "?"})


def height(lesson: Lesson) -> np.ndarray:
    spreads = 8 * abs(lesson.ratios).mean(axis=1, keepdims=True) ** 0.75
    return fit_logistic(lesson.design, lesson.steps / (lesson.size - 1), spreads)


# %%
extras = {
    "+ the closing": trained(scopes=(opening, closing)),
    "+ after “but”": trained(scopes=(opening, after_but)),
    "+ phrases of four": trained(longest=4),
    "+ the rating itself": trained(members=(*MEMBERS, height)),
}
changes = loss.changes(extras, whole).rename(columns={"log loss": "change in log loss"})
show(changes)
gain = -min(change.value for change in changes.iloc[:, 0]) / metrics.log_loss(truth, whole)
say(f"The best of them takes {gain:.1%} off the log loss." if gain > 0 else "None of them helps.")

# %% [markdown]
# Each would slow the model down, so we leave them out. The parts that stay have to earn their place
# on more than one data set. This table is *recorded* from `make benchmark`, and does not change
# with your data. It gives the rise in validation log loss when one part is taken from the whole
# model. A star marks a change whose 95% interval excludes zero. Phrases matter most, except on the
# single sentences of sst5, and negation helps everywhere.

# %%
show(benchmarks.ratings.parts())

# %% [markdown]
# ## Why does counting fail?
#
# Each pair below has the same words in another order, and the opposite meaning. A model that adds
# up words can tell the two apart only by the few phrases that it knows.

# %%
PAIRS = [
    "I used to hate this coat, but now I love it.",
    "I used to love this coat, but now I hate it.",
    "It looks cheap online, but it feels expensive.",
    "It looks expensive online, but it feels cheap.",
]
expected = pd.DataFrame({STACKED: model.predict_expected(PAIRS)}, PAIRS)
show(expected.rename_axis("expected rating"), ".1f")

# %% [markdown]
# ## What does a frozen encoder add?
#
# The encoder of [notebook 06](06_neural_networks.ipynb) gives each token a vector that depends on
# the whole sentence. It learned that from far more text than we have, so we can leave it *frozen*:
# we change none of its weights, and need no PyTorch. A review's vector $v$ is the mean of its
# tokens' vectors.
#
# Only a small *head* learns from our ratings. It asks the same ordered questions, each with a ridge
# regression. It reads $v$, and also the sizes $|Rv|$ along many random directions $R$, which let a
# straight-line model bend:
#
# $$\text{more than } k \text{ stars?} \approx w_k \cdot [\,v,\ |Rv|\,] + b_k$$
#
# A logistic regression then weighs the head against the stack, from their answers for reviews that
# neither has seen. It may weigh them differently for a short review. Real reviews are seldom one
# tricky sentence, so for English both layers also learn from about a thousand short *practice
# sentences*, which a language model wrote and labelled for this project.

# %%
if joined := record_joined(study):
    both = {STACKED: stacked, JOINED: joined.predictions}
    show(validation.table(both))
    say(validation.compare(both, JOINED, STACKED))
    expected[JOINED] = joined.predict(PAIRS).expected
    show(expected.rename_axis("expected rating"), ".1f")
else:
    say("This run has no encoder, so this section and the next have nothing to show.")

# %% [markdown] tags=["default-data"]
# The encoder gets the first pair right, and cannot tell the second apart. It follows a change of
# heart, but it does not know that how a coat feels counts for more than how it looks.

# %% [markdown]
# ## How many reviews does it take?
#
# The stack must learn every word from our reviews, while the encoder comes knowing the language. So
# the encoder should matter most when reviews are few. We train both on larger and larger samples.


# %%
def error(learner: object, rows: pd.DataFrame) -> float:
    fitted = fit(learner, rows["document"], rows["rating"], scale)
    return metrics.soft_rmse(truth, predict(fitted, study.validation["document"], scale))


if joined:
    curve = [(name, len(study.train), metrics.soft_rmse(truth, both[name])) for name in both]
    for size in (n for n in (100, 300, 1000, 3000) if n < len(study.train)):
        if (rows := sample(study.train, size))["rating"].nunique() > 1:
            curve.append((STACKED, size, error(RatingModel(), rows)))
            curve.append((JOINED, size, error(EncoderModel(study.frozen, minutes=0), rows)))
    curve = pd.DataFrame(curve, columns=["model", "training reviews", "soft RMSE"])
    curve = curve.sort_values("training reviews", kind="stable")
    title = "How does the error fall as the training reviews grow?"
    figure = plots.lines(curve, ["training reviews"], "soft RMSE", "model", title, log="x")
    study.figure("learning_curve", figure)

# %%
if joined:
    errors = curve.pivot(index="training reviews", columns="model", values="soft RMSE")
    cuts = (1 - errors[JOINED] / errors[STACKED]).iloc[[0, -1]].drop_duplicates()
    say(
        "The encoder changes the stack's error by",
        listed(f"{-cut:+.0%} with {size:,} reviews" for size, cut in cuts.items()) + ".",
    )

# %% [markdown]
# The rest of this notebook is about the stack alone, which is quick to refit.
#
# ## Are the pushes real?
#
# An explanation can be plausible and wrong. If ours is right, deleting the words with the strongest
# pushes must move the expected rating more than deleting as many words at random.


# %%
def without(text: str, words: pd.DataFrame) -> str:
    for start, end in sorted(zip(words["start"], words["end"], strict=True), reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return text


checked = sample(study.validation, 300)
texts = checked["document"].tolist()
explained = [model.explain(text) for text in texts]
orders = {
    "strongest": [words.sort_values("push", key=abs, ascending=False) for words in explained],
    "random": [words.sample(frac=1, random_state=seed) for seed, words in enumerate(explained)],
}

# %%
before, moves = model.predict_expected(texts), []
for name, order in orders.items():
    for count in range(1, 6):
        shorter = [without(text, words[:count]) for text, words in zip(texts, order, strict=True)]
        moves.append((name, count, abs(model.predict_expected(shorter) - before).mean()))
moves = pd.DataFrame(moves, columns=["words", "words deleted", "mean move in rating"])
title = "Does deleting the strongest words move the prediction most?"
study.figure(
    "deletion", plots.lines(moves, ["words deleted"], "mean move in rating", "words", title)
)
strongest, random = moves.query("`words deleted` == 1")["mean move in rating"]
say(
    f"Over {len(texts)} reviews, deleting the strongest word moves the expected rating by {strongest:.2f}",
    f"on average, and deleting a random one by {random:.2f}.",
)

# %% [markdown]
# ## Does the 90% range hold the truth?
#
# We take the ratings in order of probability, the likeliest first, until they hold 85% of it and
# leave no gap between them. If that covers under 90% of its held-out reviews, `fit` raises the 85%.
# Ratings come in whole steps, so a range usually holds more than it must. The 90% is a promise
# about all the reviews together, so one rating's reviews may be covered less often.

# %%
covered = metrics.coverage(truth, stacked)
show(covered, {"ratings in the range": ".1f"})
share, width = np.average(covered.iloc[:, 1:], axis=0, weights=covered["reviews"])
say(
    f"Overall it holds the truth for {share:.1%}, and spans {width:.1f} of the {len(scale)} ratings."
)

# %% [markdown]
# ## Which stars contradict their text?
#
# Some people praise the product and give one star for the delivery, or read the scale upside down.
# We flag a review when its rating is half the scale or more from the expected one, and the model
# gives less than a 5% chance to a rating so far out. These are the most extreme. Read them: a flag
# can also be the model's mistake.

# %%
flags = contradicted(truth, stacked.probabilities, scale)
flagged = study.validation.assign(expected=stacked.expected)[flags]
say(f"Flagged: {flags.sum():,} of the {len(flags):,} validation reviews, or {flags.mean():.1%}.")
if flags.any():
    show(excerpts(flagged, 5), {"rating": "g", "expected": ".1f"})

# %% [markdown]
# Such *label noise* costs twice. A flagged review is scored as an error, and those among the
# training reviews teach the wrong lesson. To measure the second cost, we flag each third of the
# training reviews with a model of the other two, and train again without the flagged ones. For
# scale, we also make the noise worse, by giving some training reviews a rating at random.

# %%
thirds, suspect = np.arange(len(some)) % 3, np.zeros(len(some), dtype=bool)
for third in (thirds == number for number in range(3)):
    if some["rating"][~third].nunique() > 1:
        chances = trained(some[~third], some[third]).probabilities
        suspect[third] = contradicted(some["rating"][third].to_numpy(), chances, scale)


def with_noise(share: float) -> pd.DataFrame:
    dice = np.random.default_rng(0)
    spoiled = dice.random(len(some)) < share
    return some.assign(rating=some["rating"].mask(spoiled, dice.choice(scale, len(some))))


# %%
noisy = {f"{share:.0%} rated at random": trained(with_noise(share)) for share in (0.05, 0.2)}
if suspect.any() and some["rating"][~suspect].nunique() > 1:
    noisy = {f"the {suspect.sum():,} flagged left out": trained(some[~suspect])} | noisy
show(validation.changes(noisy, whole).add_prefix("change in ").rename_axis("training reviews"))
accuracy = metrics.accuracy(truth, stacked)
say(
    "As for the first cost: if every flagged rating were a slip, and the model right about it,",
    f"accuracy would rise from {accuracy:.1%} to {accuracy + (flags & (stacked.likeliest != truth)).mean():.1%}.",
    "That is the most that these reviews cost. It leaves out slips too small to flag.",
)

# %% [markdown]
# ## What if we accept only confident predictions?
#
# A shop could let the model handle the reviews that it is sure of, and read the rest.

# %%
confidence, right = stacked.probabilities.max(axis=1), stacked.likeliest == truth
accepted = {f"{least:.0%}": confidence >= least for least in [0, 0.5, 0.6, 0.7, 0.8, 0.9]}
handled = {
    least: {
        "share": rows.mean(),
        "accuracy": right[rows].mean(),
        "commonest answer": pd.Series(stacked.likeliest[rows]).mode()[0],
        "its share of the answers": pd.Series(stacked.likeliest[rows])
        .value_counts(normalize=True)
        .max(),
    }
    for least, rows in accepted.items()
    if rows.any()
}
handled = pd.DataFrame(handled).T.rename_axis("least confidence")
show(handled, {"commonest answer": "g", "its share of the answers": ".0%"})

# %% [markdown] tags=["default-data"]
# Half the reviews can be handled at nearly nine in ten right. But look at what is answered: the
# model is seldom that sure of anything but five stars, so the unhappy customers are left to be
# read.

# %% [markdown]
# ## How well is "negative or not" told?
#
# Often the exact rating matters less than finding the unhappy customers. Call a review *negative*
# if its rating is below the middle of the scale. Its chance of that is the sum of those ratings'
# probabilities, and we raise an alarm when the chance passes a level. *Recall* is the share of
# negative reviews that raise one, and *precision* is the share of alarms that are right. Where
# negative reviews are rare, never raising one is accurate too, so judge by those two.


# %%
def share_of(hits: np.ndarray) -> float:
    return hits.mean() if len(hits) else np.nan


ALARM_METRICS = [
    Metric("accuracy", lambda negative, alarm: share_of(negative == alarm), True, ".1%"),
    Metric("recall", lambda negative, alarm: share_of(alarm[negative]), True, ".1%"),
    Metric("precision", lambda negative, alarm: share_of(negative[alarm]), True, ".1%"),
]
below = scale < (scale[0] + scale[-1]) / 2
chance = stacked.probabilities[:, below].sum(axis=1)
rows = study.validation.assign(negative=np.isin(truth, scale[below]))
alarms = {"never": chance > 2} | {f"above {p:.0%}": chance > p for p in (0.5, 0.25, 0.1)}
say(
    f"Negative here means {scale[below][-1]:g} or less, which is {rows['negative'].mean():.1%} of the reviews."
)
show(study.scorer(rows, "negative", ALARM_METRICS).table(alarms).rename_axis("alarm"))

# %% [markdown]
# ## Does an average of predictions match the true average?
#
# The likeliest rating leans towards whatever is common, and such errors do not cancel. The expected
# rating is made for averaging.

# %%
guesses = {"expected rating": stacked.expected, "likeliest rating": stacked.likeliest}
bias = Metric("mean minus the true mean", lambda true, guess: np.mean(guess - true), False, "+.3f")
means = study.scorer(study.validation, metrics=[bias]).table(guesses)
show(means.assign(mean=[guess.mean() for guess in guesses.values()]).iloc[:, ::-1])
say(f"The true mean is {truth.mean():.3f}.")

# %%
rows = study.validation.assign(**guesses)
products = rows.groupby("product").filter(lambda p: len(p) >= 20) if "product" in rows else rows[:0]
if len(products) and products["product"].nunique() >= 5:
    averages = products.groupby("product")[["rating", *guesses]].mean()
    study.figure(
        "averages", plots.averages(averages, "Is each product's average rating recovered?")
    )
    misses = averages[list(guesses)].sub(averages["rating"], axis=0).abs().mean()
    say(
        f"Over the {len(averages)} products with 20 reviews or more, the average misses by",
        listed(f"{miss:.2f} using the {name}" for name, miss in misses.items()) + ".",
    )
else:
    say("This data has too few products with 20 validation reviews to compare their averages.")

# %% [markdown]
# ## How much worse is the newest period?
#
# A model is trained on the past and used on the future. We set aside the newest fifth of the
# reviews, and learn from the older ones. The newest may be harder in themselves, so the fair
# comparison is with a model that learned from as many reviews, of all periods.

# %%
dates = study.reviews.get("date", pd.Series(pd.NaT, study.reviews.index))
cut = dates[study.known.index].quantile(0.8)
older = sample(study.train[dates[study.train.index] < cut], len(some))
newest = study.validation[dates[study.validation.index] >= cut]
if min(len(older), len(newest)) >= 15 and older["rating"].nunique() > 1:
    periods = {
        "learned from older reviews": trained(older, newest),
        "learned from all periods": trained(sample(study.train, len(older)), newest),
    }
    say(f"These are scores on the {len(newest):,} validation reviews from {cut:%Y-%m-%d} on.")
    show(study.scorer(newest).table(periods))
    say(study.scorer(newest).compare(periods, *periods))
else:
    say("This data has no dates, or too few different ones, so we cannot tell.")

# %% [markdown]
# ## What this does not show
#
# The parts and their settings were chosen on the validation reviews of six public corpora, the
# default data among them, so the scores to quote are the test scores in
# [the report](09_evaluation_report.ipynb). The probabilities and the ranges are right on average
# for reviews like the training ones, and not for another shop's. A push says what moved the model,
# not what moved the writer. The stack is in the end one table, with a weight for each term and
# rating, which makes it fast. The encoder is hundreds of times slower, and sarcasm fools them both.
# [Notebook 08](08_helpfulness.ipynb) turns to helpfulness.
