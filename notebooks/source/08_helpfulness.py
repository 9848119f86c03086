# %% [markdown]
# # Can the text tell how helpful a review will be?
#
# Many sites let readers vote a review helpful or not. A new review has no votes yet, so a shop that
# wants to show the best ones first has only the text to go on. We build
# `reviewkit.HelpfulnessModel`, hold it against guesses that need no reading, and measure how much
# of the rest is noise.
#
# The first part is *recorded* from a corpus with full votes, and shows the percentage task whatever
# your data is. The second part is live, on this run's data.

# %%
import numpy as np
import pandas as pd

from reviewkit import findings, plots, show_first
from reviewkit.data.votes import Votes
from reviewkit.evaluation import BASELINES, STACK, WITH_STARS, Contest, Metric, by_votes, listed
from reviewkit.models.helpfulness_ladder import Ladder
from reviewkit.predictor import fit_helpfulness, stack_guesses
from reviewkit.study import Study, benchmarks, save_helpfulness, say, shortened, show

study = Study("08")

# %% [markdown]
# ## The trouble with shares
#
# A review's *helpful share* is its helpful votes over all its votes. Here are the shares in
# `amazon-books`, Amazon reviews of 95 novels, as recorded by `make benchmark`. Most reviews have
# few votes, so their shares pile up at 0, 1/3, 1/2, 2/3 and 1.

# %%
title = "Recorded on amazon-books: where do helpful shares pile up?"
study.figure(
    "recorded_shares", plots.shares(benchmarks.helpfulness.books("shares")["reviews"], title)
)

# %% [markdown]
# So a share is not a fact about a review. It is a small sample of readers. No votes means that the
# share is unknown, not 0%. And one of one is weaker evidence than 90 of 100. We learn from every
# voted review, and give one with $n$ votes the weight
#
# $$w = \frac{n}{n + 8}$$
#
# This is the weight of a *beta-binomial* model, in which each review has a true share of its own
# and each voter tosses that coin. It levels off, because the text explains only part of even the
# true share.

# %%
examples = pd.DataFrame({"helpful": [0, 1, 3, 9, 90], "total": [0, 1, 4, 10, 100]})
votes = Votes.of(examples)
show(examples.assign(share=votes.values / 100, weight=votes.weights), {"weight": ".2f"})

# %% [markdown]
# ## Which models do we try?
#
# Three baselines need no reading: a **constant**, a line through the logarithm of the **length**,
# and the mean for each number of **stars**. Then comes a *ladder* of the same kinds of model as for
# ratings.
#
# - **Linear regression** reads the TF-IDF of the words, and the length. It is clipped to the
#   possible range.
# - **Logistic regression** reads the same, and cannot leave 0 to 100%. For counts, *Poisson
#   regression* takes its place, and cannot go below 0.
# - The **forest**, **boosting** and a feed-forward **network** read 60 themes, which are the TF-IDF
#   squeezed as in [notebook 06](06_neural_networks.ipynb), with the length and the happiness.
# - The **stacked model** is `HelpfulnessModel`. With the terms of
#   [notebook 07](07_stacked_model.ipynb), but no phrases longer than two, it scores a review for
#   helpfulness and for tone, which it learns from the stars. On top is a smooth surface over these
#   two scores and the length, so that length can count differently in praise and in complaint. It
#   predicts from the text alone. A second row also reads the stars, which a shop knows when the
#   review is posted.
#
# RMSE is the typical miss. *Pearson* asks whether prediction and truth lie on a line, and
# *Spearman* only whether they come in the same order. A constant has neither.

# %%
title = "Recorded on amazon-books: how well is the helpful share predicted?"
study.figure("recorded_ladder", plots.intervals(benchmarks.helpfulness.ladder(), title, "Constant"))

# %% [markdown]
# Those are test reviews with five or more votes, of novels that no model had seen. Length and stars
# each get a long way, and the words add to both.
#
# ## How much of it is noise?
#
# Even a model that knew every true share would miss, because a few voters are a poor sample. To
# find that *ceiling*, we fit the spread of the true shares, simulate each review's votes, and score
# the truth against them. The fewer the votes, the lower the ceiling.

# %%
show(benchmarks.helpfulness.ceilings())

# %% [markdown]
# The gap below the ceiling is not chance. It is what the model cannot see: the product, the day,
# the review's place on the page, and whatever it misses in the text. Here a product's first reviews
# collect the most votes, and its newest get a lower share.

# %%
title = "Recorded on amazon-books: do early reviews get more votes?"
study.figure("recorded_age", plots.bars(benchmarks.helpfulness.books("age"), title))

# %% [markdown]
# Reading does not always help. Here is the same model on each recorded corpus with votes. Those
# measured in votes have no totals, so their target is the count. The verdict is about RMSE, which a
# few heavily voted reviews dominate: on amazon-phones the order is still informative, and on
# metacritic it is not. The *worst tenth* is explained below.

# %%
show(benchmarks.helpfulness.verdicts())

# %% [markdown]
# To run the percentage task live, use `make DATA=amazon-instruments`. That set is small, so its
# intervals are wide.
#
# ## What can be predicted in this data?
#
# From here on, if the data has votes, the models are fitted live and scored on the validation
# reviews. Many exports count only the helpful votes. There is then no share, so we predict the
# expected count, and rank by that.

# %%
target = study.target
if target:
    votes = target.votes(study.train)
    voted = votes.weights > 0
    say(
        f"Here we predict the {target.name}, and learn from the {voted.sum():,} training reviews where it is known.",
        f"Its mean is {votes.values[voted].mean():.1f} and its median is {np.median(votes.values[voted]):.1f}.",
        f"{np.mean(votes.helpful[voted] == 0):.0%} of them have no helpful vote.",
    )
    title = "How is helpfulness spread?"
    study.figure("spread", plots.histogram(pd.Series(votes.values[voted]), target.label, title))
else:
    say(
        "This data has no votes, or too few to learn from, so the steps below have nothing to show."
    )

# %% [markdown]
# ## Do age and exposure bias the votes?
#
# A review must be seen to get a vote. An older one has had longer. A popular product has more
# readers, but also more reviews to share them among.

# %%
if target:
    for subject, table, title, lack in [
        (
            "age",
            findings.vote_bias.by_age(target, study.known),
            "Do early reviews get more votes?",
            "dates",
        ),
        (
            "crowd",
            findings.vote_bias.by_crowd(target, study.known),
            "Do a popular product's reviews get more votes?",
            "products",
        ),
    ]:
        if table is None:
            say(f"This data has no {lack}, or too few different ones, to compare.")
        else:
            study.figure(subject, plots.bars(table, title))

# %% [markdown] tags=["default-data"]
# Age cannot be tested here, and exposure hardly matters: the mean is much the same, however many
# reviews a product has.

# %% [markdown]
# ## Does reading help?
#
# Each interval is wide, since a few reviews are hard for every model. The verdicts below use paired
# differences, which are far narrower.

# %%
if target:
    ladder, model = (
        Ladder(target, study.train, study.validation),
        fit_helpfulness(target, study.train),
    )
    chosen, guesses = ladder.choose()
    guesses |= stack_guesses(model, study.validation)
    contest = Contest.of(target, study.validation, guesses, study.scorer)
    title = f"How well is the {target.name} predicted?"
    study.figure("ladder", plots.intervals(contest.table(), title, "Constant"))
    say(f"These are {len(contest.rows):,} validation {target.reviews()}.")

# %%
if target:
    say(contest.verdict(), lead="The stacked model, in RMSE.")
    errors = contest.table().iloc[:, 0].drop([*BASELINES, STACK, WITH_STARS])
    for rival in [*list(BASELINES)[1:], errors.map(lambda error: error.value).idxmin()]:
        say(contest.scorer.compare(contest.guesses, STACK, rival))
    say(contest.scorer.compare(contest.guesses, WITH_STARS, STACK))

# %% [markdown]
# The model makes the same kind of check inside `fit`, on training reviews that it holds out,
# weighted by their votes. So `summary()` can warn a user who never reads this notebook.

# %%
if target:
    say(model.summary())

# %%
if target and target.is_share:
    say("Here it is at each number of votes, with the ceiling.")
    show(by_votes(target, study.validation, guesses, study.scorer))
elif target:
    say("Without totals we cannot tell chance from exposure, so there is no ceiling to give.")

# %% [markdown]
# ## Is it right on average?
#
# We sort the reviews by their prediction into ten equal groups. The dots show whether a prediction
# is right on average, and the *worst tenth* is the largest gap. The bars show how little an average
# says about one review.

# %%
if target:
    tenths, title = (
        contest.tenths(),
        "Do reviews that are predicted to be more helpful turn out so?",
    )
    study.figure("predicted", plots.tenths(tenths, target.label, title))
    say(
        f"The worst tenth is {(tenths['predicted'] - tenths['observed']).abs().max():.1f} {target.unit} off."
    )

# %% [markdown]
# ## Would bands be easier?
#
# A shop may want only a label: low, middling or high. We can train each model as a classifier of
# those bands, or cut its regression at their edges.

# %%
if target:
    edges = (
        [100 / 3, 200 / 3]
        if target.is_share
        else [0.5, np.median(votes.helpful[votes.helpful > 0]) + 0.25]
    )
    learnable = len(set(np.digitize(ladder.votes.values, edges))) > 1
    if not learnable:
        say("All the training reviews fall in one band, so there is nothing to classify.")
    elif target.is_share:
        say("The bands meet at a third and two thirds.")
    else:
        say(f"Low is no helpful vote, and high is more than {int(edges[1])}.")

# %%
if target and learnable:
    exact = Metric("accuracy", lambda true, band: np.mean(true == band), True, ".1%")
    banded = contest.rows.assign(band=np.digitize(contest.rows["helpfulness"], edges))
    judge, enough = study.scorer(banded, "band", [exact]), target.enough(study.validation)
    ways = {
        "accuracy as a classifier": {n: band[enough] for n, band in ladder.bands(edges).items()},
        "as a regression, cut": {n: np.digitize(g, edges) for n, g in contest.guesses.items()},
    }
    show(pd.DataFrame({way: judge.table(m)["accuracy"] for way, m in ways.items()}, list(guesses)))

# %% [markdown] tags=["default-data"]
# Nearly half of these reviews have no vote, so "low" is hard to beat. Cutting a regression does
# badly, because an expected count is pulled up by the few reviews with dozens of votes. To label,
# classify. To rank, regress.

# %% [markdown]
# ## Does it order a product's reviews better?
#
# A shop compares reviews of one product, and could simply show the longest or the newest first. We
# take Spearman's correlation within each product that has five reviews to score, and average it.
# *Lead* is how far our order is ahead.

# %%
if target:
    orders = findings.ranking.within_products(target, study.validation, guesses[STACK])
    if orders is None:
        say("This data has too few products with five such reviews.")
    else:
        show(orders)
        say(*(f"Against {name}: {lead.verdict}." for name, lead in orders["lead"].dropna().items()))
say("And as recorded on the test reviews of amazon-books:")
show(benchmarks.helpfulness.order())

# %% [markdown]
# ## Does that order bury criticism?
#
# Readers often vote for opinions that they share. A model that learns this may push every complaint
# off the first page. Call a review *critical* if its rating is below the middle of the scale. We
# take each product with ten reviews or more, one of them critical, and look at its top five.
#
# On amazon-books, ranking by predicted helpfulness left no critical review in any test novel's top
# five. `reviewkit.show_first` is the guard. Its list opens with the most helpful favourable review
# and the most helpful critical one, and goes on by helpfulness.

# %%
if target:
    buried = findings.ranking.criticism(study.validation, guesses[STACK], study.scale)
    if buried is None:
        say("This data has too few such products.")
    else:
        show(buried)
say("And as recorded on the test reviews of amazon-books:")
show(benchmarks.helpfulness.criticism())

# %%
if target and "product" in study.validation and study.validation["product"].notna().any():
    rows = study.validation.assign(predicted=guesses[STACK])
    product = rows[rows["product"] == rows["product"].mode()[0]]
    first = show_first(product, product["predicted"], study.scale)
    say(
        f"Here is the list for the product with the most reviews. The prediction is of the {target.label}."
    )
    show(
        first[["rating", "predicted"]].assign(review=shortened(first["document"], 300)),
        {"rating": "g", "predicted": ".1f"},
    )

# %% [markdown]
# ## What should a writer do?
#
# A list of weighted words mostly names products. So we test habits that a writer can choose, each
# found by a rough pattern for English. We compare reviews of the same product, stars, length and
# age, and ask how much more helpful those with the habit are. Among eight tests, a narrow result
# may be chance.

# %%
HABITS = {
    "give figures": r"\d",
    "weigh both sides": r"(?i)\b(?:but|however|although|though)\b",
    "give reasons or examples": r"(?i)\b(?:because|for example|for instance|such as)\b",
    "compare with something": r"(?i)\b(?:than|compared|unlike|similar)\b",
    "advise the reader": r"(?i)\b(?:if you|you should|i (?:would )?(?:suggest|recommend))\b",
    "mention a length of time": r"(?i)\b(?:days|weeks?|months?|years?)\b",
    "exclaim": "!",
}


# %%
def left_over(values: pd.Series, controls: pd.DataFrame, rows: pd.DataFrame) -> np.ndarray:
    """What the product and the controls do not explain, scaled for weighted least squares."""
    table = controls.assign(value=values).astype(float)
    products = rows.get("product", pd.Series("", rows.index)).fillna("")
    totals = table.mul(rows["weight"], axis=0).groupby(products).transform("sum")
    table -= totals.div(rows["weight"].groupby(products).transform("sum"), axis=0)
    table = table.mul(np.sqrt(rows["weight"]), axis=0).to_numpy()
    return table[:, -1] - table[:, :-1] @ np.linalg.lstsq(table[:, :-1], table[:, -1])[0]


def effect(habit: pd.Series, controls: pd.DataFrame, rows: pd.DataFrame) -> object:
    """The slope of helpfulness along the habit, with its interval."""
    y, x = (left_over(values, controls, rows) for values in (rows["helpfulness"], habit))
    slope = Metric(target.unit, lambda y, x: x @ y / (x @ x + 1e-9), True, ".2f")
    judge = study.scorer(rows.assign(y=y), "y", [slope])
    return judge.differences(x, np.zeros_like(x))[target.unit]


# %%
if target:
    votes = target.votes(study.known)
    rows = study.known.assign(helpfulness=votes.values, weight=votes.weights).query("weight > 0")
    stars, doublings = pd.get_dummies(rows["step"]), np.log2(rows["text"].str.len())
    if "date" in rows:
        stars["age"] = rows["date"].rank(pct=True).fillna(0.5)
    controls = stars.assign(length=doublings, bend=doublings**2)
    effects = {"write twice as much": effect(doublings, stars, rows)}
    for habit, pattern in HABITS.items():
        if 20 <= (has := rows["text"].str.contains(pattern)).sum() <= len(rows) - 20:
            effects[habit] = effect(has, controls, rows)
    effects = pd.Series(effects).sort_values(key=lambda s: s.map(lambda e: -e.value))
    title = f"Which habits go with a higher {target.name}?"
    study.figure("habits", plots.intervals(effects.to_frame(target.unit), title))

# %%
if target:
    for verdict, lead in [
        ("better", "With more helpfulness:"),
        ("worse", "With less:"),
    ]:
        habits = [habit for habit, change in effects.items() if change.verdict == verdict]
        say(
            f"{listed(habits, quoted=True) if habits else 'none of these habits, clearly'}.",
            lead=lead,
        )

# %% [markdown]
# Last, each model is refitted on train and validation, and its predictions for the test rows are
# recorded for [the report](09_evaluation_report.ipynb).

# %%
if target:
    final = Ladder(target, study.known, study.test).guesses(chosen)
    save_helpfulness(
        study.folder, final | stack_guesses(fit_helpfulness(target, study.known), study.test)
    )

# %% [markdown]
# ## What this does not show
#
# Votes measure attention and agreement as well as use, and the model inherits both. Reviews that
# drew votes may not be like those that drew none, which are the ones that a shop wants scored. The
# habits go with helpfulness; we have not shown that taking one up causes it. And the ceiling
# assumes that voters act independently, when a review that is voted up is also shown more.
#
# [The report](09_evaluation_report.ipynb) now scores every model on the test rows.
