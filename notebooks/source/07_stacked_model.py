# %% [markdown]
# # How far does counting go, and what does reading add?
#
# To a classifier, one star and two stars are as unrelated as cats and dogs. This notebook builds
# the *stacked model*, `reviewkit.RatingModel`, which asks ordered questions, needs no tuning, and
# trains in seconds. We measure what each part adds, find sentences that no counting can get right,
# and join it with a frozen encoder. That pair is what `reviewkit train` gives. Every score here is
# on the validation reviews.

# %%
import numpy as np
import pandas as pd

from reviewkit import plots
from reviewkit.evaluation import Predictions, fit, mean_of, metrics, predict, sweep
from reviewkit.study import BASELINE, Study, recorded, meaning, sample, say, show

study = Study("07")
validation = study.scorer(study.validation)
truth, scale = validation.truth, study.scale

# %% [markdown]
# ## How is it built?
#
# A *stack* has two layers. Its *members* each read the review and give a few scores, and a small
# model on top learns how far to trust each. The cells below hold the package's own code. Change one
# and run on from there, and every experiment will use your version.
#
# ### Counting tells us which terms matter
#
# A *term* is a word or a phrase. For a question with the answers yes and no, Naive Bayes gives a
# term $t$ the *log ratio*
#
# $$r_t = \log \frac{P(t \mid \text{yes})}{P(t \mid \text{no})}$$
#
# It is near 0 for "the", and far from 0 for "awful". A `Design` says which terms each review holds.

# %% tags=["definition"]
from reviewkit.predictor.stack.members import log_ratios

# %% [markdown]
# ### Ask ordered questions
#
# Hardly a word means exactly four stars. But "is it more than $k$ stars?" splits the reviews into a
# worse side and a better side, and words do take sides (Frank and Hall 2001). A `Problem` is what
# each member learns from. A rating's *step* is its place on the scale, from 0.

# %% tags=["definition"]
from reviewkit.predictor.stack.members import Problem

# %% [markdown]
# ### The members
#
# The main member answers each question with a logistic regression. Each weight $w$ has a *spread*,
# which says how large it may grow: the penalty is $\frac{1}{2} \sum (w / \text{spread})^2$. We let
# the spread grow with the log ratio, so that the penalty falls hardest on the noise. Wang and
# Manning (2012) got the same effect by scaling each term by its log ratio.

# %% tags=["definition"]
from reviewkit.predictor.stack.members import thresholds

# %% [markdown]
# Two more members give second opinions.

# %% tags=["definition"]
from reviewkit.predictor.stack.members import bayes, middle, MEMBERS  # noqa: F401

# %% [markdown]
# ### The top
#
# A logistic regression turns the members' scores, and the review's length, into a probability for
# each rating. It must learn from scores for reviews that the members have not seen, or it would trust
# them too much. So we hold out a fifth of the reviews at a time, until we have `enough`
# such scores, and refit the members on all the reviews at the end.
#
# Both layers are linear, so they multiply out to one table, with a weight
# for each term and rating. That is why the model is fast.

# %% tags=["definition"]
from reviewkit.predictor.stack.members import fit_stack  # noqa: F401

# %% [markdown]
# ### The terms
#
# The estimator's parameters say what counts as a term, besides single words:
#
# - **Phrases** are runs of up to `longest` tokens that occur at least twice.
# - **Negation** makes a word a different term from "not" or "never" to the end of its clause.
#   A denied fault, such as "no complaints", becomes one word of praise.
# - A **scope** counts some tokens again, as terms of their own. The *opening* is the first eight.
# - A **family** of words shares a weight. *Spellings* join words with a run of four letters in common,
#   so that "dissapointed" learns from "disappoints". *Moods* join the lexicon's happy words, and its
#   unhappy ones, so the model knows a little about words that it has never met.
#
# The class below puts it all together. Read `fit`: the other methods only hand on what it built.

# %% tags=["definition"]
from reviewkit.predictor.stack.estimator import RatingModel

# %% [markdown]
# ## What does each part add?
#
# We start from the usual classifier, which asks "is it exactly $k$ stars?" of single words, and add
# one part at a time.

# %%
from reviewkit.predictor import fit_logistic, moods, opening, spellings


def exactly(problem: Problem) -> np.ndarray:
    return fit_logistic(problem.design, problem.steps == np.arange(problem.size), spreads=3)


def exactly_with_ratios(problem: Problem) -> np.ndarray:
    answers = problem.steps == np.arange(problem.size)
    spreads = 4.5 * abs(log_ratios(problem.design, answers)) ** 0.75
    return fit_logistic(problem.design, answers, spreads)


BARE = {"longest": 1, "negation": False, "scopes": (), "families": ()}
LADDER = {
    "words; exactly k?": BARE | {"members": [exactly]},
    "+ spreads from Naive Bayes": {"members": [exactly_with_ratios]},
    "more than k?, instead": {"members": [thresholds]},
    "+ phrases": {"longest": 3},
    "+ negation": {"negation": True},
    "+ the opening": {"scopes": [opening]},
    "+ families": {"families": [spellings, moods]},
    "+ second opinions": {"members": MEMBERS},
}

# %% [markdown]
# So that you can try a change in seconds, each rung learns from at most 3,000 reviews.

# %%
some = sample(study.train, 3000)


def trained(model: object, rows: pd.DataFrame = some) -> Predictions:
    """What the model says of the validation reviews, once it has learned from `rows`."""
    fitted = fit(model, rows["document"], rows["rating"], scale)
    return predict(fitted, study.validation["document"], scale)


settings, rungs = {}, {}
for name, change in LADDER.items():
    settings |= change
    rungs[name] = trained(RatingModel(**settings))

# %% [markdown]
# We judge by *log loss*, the mean of $-\log p$, where $p$ is the probability given to the true rating.
# It shows a small gain that accuracy would lose in noise.

# %%
true_steps = np.arange(len(truth)), study.validation["step"].to_numpy()
losses = pd.DataFrame(
    {name: -np.log(rung.probabilities[true_steps].clip(1e-15)) for name, rung in rungs.items()}
)
drops = {name: drop.to_numpy() for name, drop in losses.diff(axis=1).iloc[:, 1:].items()}
judge = study.scorer(study.validation, metrics=[mean_of("log loss", higher_is_better=False)])
gains = judge.changes(drops, np.zeros(len(truth)))
study.figure("parts", plots.intervals(gains, "What does each part add to those above it?"))

# %% [markdown] tags=["default-data"]
# Two ideas do most of the work: phrases, and letting Naive Bayes set the spreads. The surprise is that
# the ordered questions add nothing clear by themselves. The top learns which ratings are neighbours
# either way. We keep them, since they do as well with one regression fewer.

# %% [markdown]
# A part has to earn its place on more than one data set. This table is *recorded* from
# `make benchmark`, with up to 15,000 reviews of each corpus, and does not change with your data. It
# gives the rise in log loss when one part is taken from the whole model. A star marks a change whose
# 95% interval excludes zero. Phrases matter most, except on the single sentences of sst5, and
# negation helps everywhere.

# %%
show(recorded("ratings.parts"))

# %% [markdown]
# ## What does the whole model give?
#
# Now it learns from all the training reviews. Brackets hold 95% intervals.

# %%
from reviewkit.predictor import JOINED, STACKED

stack = sweep(RatingModel(), study.features())
stacked = study.record(STACKED, stack)
show(validation.table({BASELINE: study.baseline.predictions, STACKED: stacked}))

# %% [markdown]
# It also says why. A word's *push* is how far it moves the expected rating, in steps of the scale.
# The pushes add up to the distance from a review of the same length that says nothing, and a phrase
# shares its push equally among its words. Type your own review here.

# %%
review = "Lovely color, but it does not fit well and the fabric feels cheap."
say(f"The expected rating is {stack.predict([review]).expected[0]:.1f}.")
study.figure("pushes", plots.pushes(stack.model.explain(review), "Which words pushed the rating?"))

# %% [markdown]
# An explanation can be plausible and wrong. If ours is right, deleting the word with the strongest
# push must move the expected rating much more than deleting a word at random.

# %%
texts, shorter = sample(study.validation, 100)["document"].tolist(), {"strongest": [], "random": []}
for seed, text in enumerate(texts):
    words = stack.model.explain(text).sample(frac=1, random_state=seed)
    for name, order in {"strongest": words.sort_values("push", key=abs), "random": words}.items():
        start, end = order[["start", "end"]].to_numpy()[-1] if len(order) else (0, 0)
        shorter[name].append(f"{text[:start]} {text[end:]}")
before = stack.predict(texts).expected
strongest, random = (abs(stack.predict(cut).expected - before).mean() for cut in shorter.values())
say(
    f"Over {len(texts)} reviews, deleting the strongest word moves it by {strongest:.2f} on average,",
    f"and deleting a random one by {random:.2f}.",
)

# %% [markdown]
# ## Where does counting fail?
#
# Each pair below has the same words in another order, and the opposite meaning. A model that adds
# up terms can tell the two apart only by the few phrases that it knows, or by their openings.

# %%
PAIRS = [
    "I used to hate this coat, but now I love it.",
    "I used to love this coat, but now I hate it.",
    "It looks cheap online, but it feels expensive.",
    "It looks expensive online, but it feels cheap.",
]
expected = pd.DataFrame({STACKED: stack.predict(PAIRS).expected}, PAIRS)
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
# A small logistic regression turns those answers into probabilities $p_\text{enc}$. We mix them with
# the stack's, by two *trusts* $a$ and $b$ that are never below zero:
#
# $$p(k) \propto p_\text{enc}(k)^{a} \; p_\text{stack}(k)^{b} \; e^{c_k}$$
#
# The trusts and the biases $c_k$ are learned on reviews that neither member has seen. Only the biases
# may differ for a short review. A freer mix fits no better, and can turn a one-word review upside down.
#
# The vector of a single word lies far from those of whole reviews. So we scale every $v$ to the same
# length, and the head also learns from the reviews' shortest sentences, and from some 2,700 *practice
# sentences*, which a language model wrote and labelled for this project.
#
# Reading is slow, and seldom changes an answer that the stack is sure of. So the encoder reads only
# short reviews, and those whose rating the stack is in most doubt about. Each model learns how much
# doubt that takes, from reviews that it held out.

# %% [markdown] tags=["unless:study.frozen"]
# This run has no encoder, so we cannot show its effect here.

# %% tags=["if:study.frozen", "slow"]
from reviewkit.study import record_joined

joined = record_joined(study)
both = {STACKED: stacked, JOINED: joined.predictions}
show(validation.table(both))
change = validation.differences(both[JOINED], stacked)["soft RMSE"]
say(
    f"The change in soft RMSE is {change}.",
    meaning(
        change,
        "So the encoder hears something that counting misses.",
        "So here the encoder does harm, and --fast is the better choice.",
        "So on these reviews we cannot show that the encoder is worth its time.",
    ),
)

# %% tags=["if:study.frozen"]
expected[JOINED] = joined.predict(PAIRS).expected
show(expected.rename_axis("expected rating"), ".1f")

# %% [markdown] tags=["default-data"]
# The encoder gets the first pair right, and cannot tell the second apart. It follows a change of
# heart, but it does not know that how a coat feels counts for more than how it looks.

# %% [markdown] tags=["if:study.frozen"]
# The stack must learn every word from our reviews, while the encoder comes knowing the language. So
# the encoder should matter most when reviews are few.

# %% tags=["if:study.frozen"]
from reviewkit import EncoderModel

judged = np.arange(len(truth)) < 1000  # A weak stack has every review read, so we keep them few.
texts = study.validation["document"][judged]
curve = [(name, len(study.train), both[name][judged]) for name in both]
for rows in (sample(study.train, size) for size in (1000, 100)):
    if len(rows) < len(study.train) and rows["rating"].nunique() > 1:
        for name, model in {STACKED: RatingModel(), JOINED: EncoderModel(study.frozen, 0)}.items():
            fitted = fit(model, rows["document"], rows["rating"], scale)
            curve.append((name, len(rows), predict(fitted, texts, scale)))
curve = [(name, size, metrics.soft_rmse(truth[judged], said)) for name, size, said in curve]
curve = pd.DataFrame(curve, columns=["model", "training reviews", "soft RMSE"])
title = "How does the error fall as the training reviews grow?"
figure = plots.lines(curve, ["training reviews"], "soft RMSE", "model", title, log="x")
study.figure("learning_curve", figure)

# %% [markdown] tags=["default-data"]
# It does. With the encoder, 100 reviews teach about as much as 1,000 do without it. By 13,000 reviews,
# counting has nearly caught up.

# %% [markdown]
# ## Can its probabilities be trusted?
#
# The rest of this notebook asks an analyst's questions of the stack alone, which is quick to refit.
# A model is *calibrated* if, of the times that it is 70% sure, it is right 70% of the time. Dots
# below the line are overconfidence.

# %%
study.figure("calibration", plots.calibration(truth, stacked, "Is it as sure as it should be?"))

# %% [markdown]
# If it is, a shop could let the model handle the reviews that it is sure of, and read the rest.

# %%
answers = pd.DataFrame({"right": stacked.likeliest == truth, "top": stacked.likeliest == scale[-1]})
sure = {f"{p:.0%}": stacked.probabilities.max(axis=1) >= p for p in (0, 0.5, 0.7, 0.9)}
handled = {least: [rows.mean(), *answers[rows].mean()] for least, rows in sure.items()}
columns = ["share handled", "accuracy", "answers that are the top rating"]
show(pd.DataFrame(handled, columns).T.rename_axis("at least this sure"), ".0%")

# %% [markdown] tags=["default-data"]
# Half the reviews can be handled at nearly nine in ten right. But look at what is answered: the
# model is seldom that sure of anything but five stars, so the unhappy customers are left to be read.

# %% [markdown]
# The probabilities also give a *90% range*. We take the ratings in order of probability until they
# hold 85% of it and leave no gap between them. If that covers under 90% of its held-out reviews,
# `fit` raises the 85%. Ratings come in whole steps, so a range usually holds more than it must. The
# 90% is a promise about all the reviews together, and one rating's reviews may be covered less often.

# %%
show(metrics.coverage(truth, stacked), {"ratings in the range": ".1f"})

# %% [markdown]
# ## Can it find the unhappy customers?
#
# Call a review *negative* if its rating is below the middle of the scale. We add up the probabilities
# of those ratings, and raise an alarm when the sum passes a level. *Recall* is the share of negative
# reviews that raise one, and *precision* is the share of alarms that are right.

# %%
below = scale < (scale[0] + scale[-1]) / 2
negative, chance = pd.Series(np.isin(truth, scale[below])), stacked.probabilities[:, below].sum(1)
alarms = {f"above {level:.0%}": pd.Series(chance > level) for level in (0.5, 0.25, 0.1)}
found = {name: [alarm[negative].mean(), negative[alarm].mean()] for name, alarm in alarms.items()}
show(pd.DataFrame(found, ["recall", "precision"]).T.rename_axis("alarm"))
say(
    f"Of these reviews, {negative.mean():.0%} are negative: that is the precision of alarms at random."
)

# %% [markdown] tags=["default-data"]
# The model seldom gets one or two stars exactly, yet it finds the unhappy customers well. A level of
# 25% catches over four in five of them, and more than half of its alarms are right.

# %% [markdown]
# ## Which stars contradict their text?
#
# Some people praise the product and give one star for the delivery, or read the scale upside down.
# We flag a review when its rating is half the scale or more from the expected one, and the model
# gives less than a 5% chance to a rating so far out. A flag can also be the model's mistake, so read
# them.

# %%
from reviewkit.findings.contradictions import contradicted
from reviewkit.study import excerpts

flags = contradicted(truth, stacked.probabilities, scale, study.corpus.ends)
say(
    f"It flags {flags.sum():,} reviews. If all are slips, they cost at most {100 * flags.mean():.1f} points of accuracy."
)
flagged = study.validation.assign(expected=stacked.expected)[flags]
show(excerpts(flagged, 3), {"rating": "g", "expected": ".1f"})

# %% [markdown]
# ## Does an average of predictions match the true average?
#
# The likeliest rating leans towards whatever is common, and such errors do not cancel. The expected
# rating is made for averaging.

# %%
guesses = {"expected rating": stacked.expected, "likeliest rating": stacked.likeliest}
rows = study.validation.assign(**guesses)
show(rows[["rating", *guesses]].mean().to_frame("mean").rename({"rating": "true rating"}), ".2f")
products = rows.groupby(rows.get("product", 0 * truth))[["rating", *guesses]]
averages = products.mean()[products.size() >= 20]

# %% tags=["if:len(averages) >= 5"]
study.figure("averages", plots.averages(averages, "Is each product's average rating recovered?"))

# %% [markdown] tags=["default-data"]
# Each dot is a product with at least 20 reviews. Averaging the likeliest rating flatters nearly every
# one of them, while the expected rating scatters round the line.

# %% [markdown] tags=["if:'title' in study.reviews"]
# ## How much do the titles give away?
#
# A title is often the verdict in a few words. Here the same model is shown only the texts. If your new
# reviews will have no titles, the second row is nearer to what you should expect.

# %% tags=["if:'title' in study.reviews"]
untitled = stack.predict(study.validation["text"].tolist())
show(validation.table({"with titles": stacked, "without titles": untitled}))

# %%
dates = study.known.get("date", pd.Series(pd.NaT, study.known.index))
is_new = dates >= dates.quantile(0.8)
older = sample(
    study.train[~is_new[study.train.index] & dates[study.train.index].notna()], len(some)
)
newest = is_new[study.validation.index].to_numpy()
has_periods = min(len(older), newest.sum()) >= 15 and older["rating"].nunique() > 1

# %% [markdown] tags=["if:has_periods"]
# ## Does it go stale?
#
# A model is trained on the past, but used on the future. Here we score only the newest fifth of
# the reviews. One model has learned from older reviews alone, and the other from as many of all periods.

# %% tags=["if:has_periods"]
periods = {"older reviews": older, "all periods": sample(study.train, len(older))}
periods = {name: trained(RatingModel(), rows)[newest] for name, rows in periods.items()}
show(validation.subset(newest).table(periods).rename_axis("learned from"))
say(
    meaning(
        validation.subset(newest).differences(*periods.values())["soft RMSE"],
        "The older reviews teach better, so age has not hurt this model.",
        "The reviews have drifted, so expect a little less of the model in future, and retrain it now and then.",
        "We see no clear sign that the model goes stale.",
    )
)

# %% [markdown]
# ## What this does not show
#
# The parts and their settings were chosen on the validation reviews of six public corpora, the
# default data among them, so the scores to quote are the test scores in
# [the report](09_evaluation_report.ipynb). The probabilities and the ranges hold for reviews like the
# training ones, and not for another shop's. A push says what moved the model, not what moved the
# writer. [Notebook 08](08_helpfulness.ipynb) turns to helpfulness.
#
# ## Exercises
#
# 1. In `thresholds`, change the power 0.75 to 0, and then to 2. Run on to the figure of the parts. What
#    does each value say about how far to trust Naive Bayes?
# 2. What follows "but" often decides a review. `reviewkit.predictor.between(tokens, {"but"}, {"."})`
#    marks those tokens. Make a scope of it, and add it to `LADDER`. Does it help as much as you expected?
# 3. Give a fifth of `some` a rating at random, and train on that. Which suffers more, accuracy or
#    soft RMSE, and why?
#
# ## References
#
# - Frank and Hall (2001), "A simple approach to ordinal classification", *ECML*.
# - Wang and Manning (2012), "Baselines and bigrams: simple, good sentiment and topic classification",
#   *ACL*.
