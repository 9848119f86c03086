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

from reviewkit import EncoderModel, RatingModel, plots
from reviewkit.evaluation import Predictions, fit, from_probabilities, metrics, predict, sweep
from reviewkit.predictor import JOINED, MEMBERS, STACKED, contradicted, moods, opening, spellings, thresholds  # fmt: skip
from reviewkit.study import BASELINE, Study, excerpts, meaning, record_joined, recorded, sample, say, show  # fmt: skip
from reviewkit.text import BagOfWords, Cleaner

study = Study("07")
validation = study.scorer(study.validation)
truth, scale = validation.truth, study.scale

# %% [markdown]
# ## A small stack, from scratch
#
# A *stack* has two layers. Its *members* each read the review and give a few scores, and a small
# model on top learns how far to trust each. We build one for single words, and check it against the
# package's. Change it if you like: open [its notebook](07_stacked_model.ipynb?download) with
# `.venv/bin/jupyter lab`.
#
# So that a change takes seconds, it learns from at most 3,000 reviews. A review's row says which words
# it holds, and is shrunk by the root of its length, so that a long review does not shout. A rating's
# *step* is its place on the scale, from 0.

# %%
from scipy.sparse import csr_matrix, diags


some = sample(study.train, 3000)
tokens = study.features(Cleaner(), limit=len(some))
counts, steps = tokens.then(BagOfWords(size=None, min_count=2)), tokens.train_steps
lengths, new_lengths = (
    np.array(list(map(len, side))) for side in (tokens.train, tokens.validation)
)
X = diags((3 * lengths + 9) ** -0.5) @ counts.train.sign()
X_new = diags((3 * new_lengths + 9) ** -0.5) @ counts.validation.sign()

# %% [markdown]
# ### Counting tells us which words matter
#
# For a question with the answers yes and no, Naive Bayes gives a word $t$ the *log ratio*
#
# $$r_t = \log \frac{P(t \mid \text{yes})}{P(t \mid \text{no})}$$
#
# It is near 0 for a word that both sides use alike, and far from 0 for one that takes a side. We add
# 0.8 to both counts, so that a rare word stays near 0.


# %%
def log_ratios(X: csr_matrix, is_yes: np.ndarray) -> np.ndarray:
    yes, no = X.sign().T @ is_yes, X.sign().T @ ~is_yes
    usual = (yes.sum() + 1) / (yes.sum() + no.sum() + 2)
    return np.log((yes / usual + 0.8) / (no / (1 - usual) + 0.8))


# %% [markdown]
# ### A member
#
# A member answers its question with a logistic regression. Each weight $w$ has a *spread*, which says
# how large it may grow: the penalty is $\frac{1}{2} \sum (w / \text{spread})^2$. Multiplying a word's
# column by its spread does just that. The usual classifier gives every word the same spread. Letting
# it grow with the log ratio puts the penalty on the noise, an idea of Wang and Manning (2012).

# %%
from collections.abc import Callable

from sklearn.linear_model import LogisticRegression


def equal_spreads(X: csr_matrix, is_yes: np.ndarray) -> np.ndarray:
    return np.full(X.shape[1], 3.0)


def spreads_from_bayes(X: csr_matrix, is_yes: np.ndarray) -> np.ndarray:
    return 4.5 * abs(log_ratios(X, is_yes)) ** 0.75


def member(X: csr_matrix, is_yes: np.ndarray, spreads_of: Callable) -> np.ndarray:
    """A weight for each word."""
    if is_yes.all() or not is_yes.any():
        return np.zeros(X.shape[1])
    spreads = spreads_of(X, is_yes)
    model = LogisticRegression(solver="liblinear", tol=1e-3, random_state=0)
    return spreads * model.fit(X @ diags(spreads), is_yes).coef_[0]


# %% [markdown]
# ### Ask ordered questions
#
# The usual classifier asks "is it exactly $k$ stars?", but hardly a word means exactly four stars.
# "Is it more than $k$ stars?" splits the reviews into a worse side and a better side, and words do
# take sides (Frank and Hall 2001). Either way, each question gets a member of its own.

# %%
exactly = [steps == k for k in range(len(scale))]
more_than = [steps > k for k in range(len(scale) - 1)]

# %% [markdown]
# ### The top
#
# A logistic regression turns the members' scores, and the review's length, into a probability for
# each rating. It must learn from scores for reviews that the members have not seen, or it would trust
# them too much. So we hold out a fifth of the reviews at a time, and refit the members on all the
# reviews at the end.

# %%
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def small_stack(questions: list[np.ndarray], spreads_of: Callable) -> Predictions:
    """What it says of the validation reviews."""

    def scores(learn: np.ndarray, rows: csr_matrix) -> np.ndarray:
        weights = np.column_stack([member(X[learn], each[learn], spreads_of) for each in questions])
        return rows @ weights - (X[learn] @ weights).mean(axis=0)

    unseen = np.zeros((len(steps), len(questions)))
    for learn, held_out in KFold(5, shuffle=True, random_state=0).split(X):
        unseen[held_out] = scores(learn, X[held_out])
    top = make_pipeline(StandardScaler(), LogisticRegression(C=0.5 / len(scale)))
    top.fit(np.c_[unseen, np.log1p(lengths)], steps)
    new = np.c_[scores(np.arange(len(steps)), X_new), np.log1p(new_lengths)]
    return from_probabilities(top.predict_proba(new), top.classes_, scale)


small = small_stack(more_than, spreads_from_bayes)

# %% [markdown]
# ## Is it the package's stack?
#
# `RatingModel`, with its other parts switched off, is the same method. It has a faster solver of its
# own, which stops early, deals its fifths differently, and leaves out the rarest words and questions.
# So the two should be close, though not equal.


# %%
def trained(model: object, rows: pd.DataFrame = some) -> Predictions:
    """What the model says of the validation reviews, once it has learned from `rows`."""
    fitted = fit(model, rows["document"], rows["rating"], scale)
    return predict(fitted, study.validation["document"], scale)


BARE = {"longest": 1, "negation": False, "scopes": (), "families": (), "members": [thresholds]}
bare, guess = trained(RatingModel(**BARE)), study.baseline.predictions
show(validation.table({BASELINE: guess, "our small stack": small, "the package's": bare}))
gap, from_guess = (abs(bare.expected - other.expected).mean() for other in (small, guess))
say(
    f"On average, the package's expected rating is {gap:.3f} from our small stack's,",
    f"and {from_guess:.3f} from the majority class's.",
)

# %% [markdown]
# ## What does each part add?
#
# The whole model has more *terms* than single words, and more members:
#
# - **Phrases** are runs of up to `longest` tokens that at least three reviews share.
# - **Negation** makes a word a different term from "not" or "never" to the end of its clause.
#   A denied fault, such as "no complaints", becomes one word of praise.
# - A **scope** counts some tokens again, as terms of their own. The *opening* is the first eight.
# - A **family** of words shares a weight. *Spellings* join words with a run of four letters in common,
#   so that "dissapointed" learns from "disappoints". *Moods* join the lexicon's happy words, and its
#   unhappy ones, so the model knows a little about words that it has never met.
# - Two kinds of member give **second opinions**. One is Naive Bayes itself, whose weights are the log
#   ratios. The other asks how near the middle the rating is, which is what "okay" tells.
#
# Both layers are linear, so the package multiplies them out to one table, with a weight for each term
# and rating. That is why the model is fast.
#
# We start from the usual classifier, and change one thing at a time. The first two changes are made
# to our small stack, and the rest to the package's.

# %%
usual, with_bayes = small_stack(exactly, equal_spreads), small_stack(exactly, spreads_from_bayes)
rungs = {
    "+ spreads from Naive Bayes": (usual, with_bayes),
    "more than k?, instead": (with_bayes, small),
}
LADDER = {
    "+ phrases": {"longest": 3},
    "+ negation": {"negation": True},
    "+ the opening": {"scopes": [opening]},
    "+ families": {"families": [spellings, moods]},
    "+ second opinions": {"members": MEMBERS},
}
settings, before = dict(BARE), bare
for name, change in LADDER.items():
    settings |= change
    after = trained(RatingModel(**settings))
    rungs[name], before = (before, after), after

# %% [markdown]
# We judge by *log loss*, the mean of $-\log p$, where $p$ is the probability given to the true rating.
# It shows a small gain that accuracy would lose in noise.

# %%
judge = study.scorer(study.validation, metrics=[metrics.METRICS["log loss"]])
judge.draws(each for pair in rungs.values() for each in pair)  # Resampling them together is faster.
gains = pd.concat(judge.changes({name: after}, before) for name, (before, after) in rungs.items())
study.figure("parts", plots.intervals(gains, "What does each part add to those above it?"))

# %% [markdown] tags=["default-data"]
# Two ideas do most of the work: phrases, and letting Naive Bayes set the spreads. The surprise is how
# little the ordered questions add by themselves, probably because the top learns which ratings are
# neighbours either way. They also need one regression fewer.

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
stack = sweep(RatingModel(), study.features())
stacked = study.record(STACKED, stack)
show(validation.table({BASELINE: study.baseline.predictions, STACKED: stacked}))

# %% [markdown]
# It also says why. A word's *push* is how far it moves the expected rating.
# The pushes add up to the distance from a review of the same length that says nothing, and a phrase
# shares its push equally among its words. Type your own review here.

# %%
review = "Lovely color, but it does not fit well and the fabric feels cheap."
say(f"The expected rating is {stack.predict([review]).expected[0]:.1f}.")
pushes = stack.model.explain(review).set_index("word")["push"]
figure, [axes] = plots.canvas("Which words pushed the rating?", height=1 + 0.2 * len(pushes))
colors = [plots.BLUE if push > 0 else plots.ORANGE for push in pushes]
plots.bars(axes, pushes, "push on the expected rating", colors)
study.figure("pushes", figure)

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
bands = metrics.calibration(truth, stacked)
figure, [axes] = plots.canvas("Is it as sure as it should be?", height=3.9)
axes.axline((1, 1), slope=1, color=plots.GREY, linestyle="--", label="as sure as it should be")
areas = 8 + 170 * bands["reviews"] / bands["reviews"].max()
axes.scatter(bands["confidence"], bands["accuracy"], areas, label="the model (area: reviews)")
axes.set(xlabel="probability given to the likeliest rating", ylabel="share right")
axes.legend()
study.figure("calibration", figure)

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
# It finds the unhappy customers well. A level of 25%
# catches over four in five of them, and more than half of its alarms are right.

# %% [markdown]
# ## Which stars contradict their text?
#
# Some people praise the product and give one star for the delivery, or read the scale upside down.
# We flag a review when its rating is half the scale or more from the expected one, and the model
# gives less than a 5% chance to a rating so far out. A flag can also be the model's mistake, so read
# them.

# %%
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
title = "Is each product's average rating recovered?"
figure, panels = plots.canvas(title, 2, height=3.8, sharey=True)
for axes, name in zip(panels, guesses, strict=True):
    axes.axline(
        (truth.mean(),) * 2, slope=1, color=plots.GREY, linestyle="--", label="predicted = true"
    )
    axes.scatter(averages["rating"], averages[name], 16, label="a product with 20 reviews or more")
    axes.set(xlabel="true mean rating", ylabel=f"mean {name}")
panels[0].legend()
study.figure("averages", figure)

# %% [markdown] tags=["default-data"]
# Averaging the likeliest rating flatters nearly every product,
# while the expected rating scatters round the line.

# %% [markdown] tags=["section-if:'title' in study.reviews"]
# ## How much do the titles give away?
#
# A title is often the verdict in a few words. Here the same model is shown only the texts. If your new
# reviews will have no titles, the second row is nearer to what you should expect.

# %%
untitled = stack.predict(study.validation["text"].tolist())
show(validation.table({"with titles": stacked, "without titles": untitled}))

# %% [markdown] tags=["section-if:'date' in study.reviews"]
# ## Does it go stale?
#
# A model is trained on the past, but used on the future. So we score only the newest fifth of the
# reviews. One model learns from older reviews alone, and the other from as many of all periods.

# %%
dates = study.known.get("date", pd.Series(pd.NaT, study.known.index))
is_new, is_old = dates >= dates.quantile(0.8), dates < dates.quantile(0.8)
older = sample(study.train[is_old[study.train.index]], len(some))
newest = is_new[study.validation.index].to_numpy()
if min(len(older), newest.sum()) < 15 or older["rating"].nunique() < 2:
    say("Too few reviews have different dates to tell.")
else:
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
# 1. In `spreads_from_bayes`, change the power 0.75 to 0, and then to 2. Run on to the figure of the parts. What
#    does each value say about how far to trust Naive Bayes?
# 2. What follows "but" often decides a review. `reviewkit.predictor.between(tokens, {"but"}, {"."})`
#    marks those tokens. Make a scope of it, and add it to `LADDER`. Does it help as much as you expected?
# 3. Give a fifth of `some` a rating at random, and hand that to `trained`. Which suffers more, accuracy or
#    soft RMSE, and why?
#
# ## References
#
# - Frank and Hall (2001), "A simple approach to ordinal classification", *ECML*.
# - Wang and Manning (2012), "Baselines and bigrams: simple, good sentiment and topic classification",
#   *ACL*.
