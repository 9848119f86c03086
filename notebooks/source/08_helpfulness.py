# %% [markdown]
# # Can the text tell how helpful a review will be?
#
# Many sites let readers vote on whether a review helped them. A new review has no votes yet, so a
# shop that wants to show the best ones first has only the text to go on. Long reviews tend to get
# better votes, and anybody can count words. So the question is what *reading* adds to that. Where votes
# have totals, we can also ask how much of the rest is luck. Live scores in this notebook are on the
# validation reviews.

# %%
import numpy as np
import pandas as pd

from reviewkit import plots, show_first
from reviewkit.data import Votes
from reviewkit.evaluation import (
    CONSTANT,
    LENGTH_WITH_STARS,
    STACK,
    WITH_STARS,
    Contest,
    Metric,
    Scorer,
    by_votes,
    mean_of,
    spearman,
)
from reviewkit.models.helpfulness_ladder import Ladder
from reviewkit.predictor import fit_helpfulness, stack_guesses
from reviewkit.study import Study, meaning, record_helpfulness, recorded, say, show

study = Study("08")
target = study.target  # What this data's votes let us predict. It is None without votes.

# %% [markdown] tags=["default-data"]
# The clothing reviews have a count of helpful votes, but no totals, so here we predict the count.
# [The same notebook, run on Amazon's reviews of novels](08_helpfulness_amazon_books.ipynb),
# predicts the percentage. To run that yourself, use `make 08 DATA=amazon-books`.

# %% [markdown] tags=["data:amazon-books"]
# This is the notebook as `make 08 DATA=amazon-books` runs it, on Amazon US Customer Reviews of 95
# novels. Their terms allow research but no republishing, so no review is quoted. Opened in Jupyter,
# its cells would read the default data: change [its source](source/08_helpfulness.py) instead, and
# run that command again.

# %% [markdown]
# ## What is there to predict?
#
# A review's *helpful share* is its helpful votes as a percentage of all its votes. That is not a
# fact about the review, but a poll of a few readers. With no votes the share is unknown, not 0%, and
# one vote out of one is weaker evidence than 90 out of 100. So where votes have totals, we learn from
# every review that has any, and give one with $n$ votes the weight
#
# $$w = \frac{n}{n + 8}$$
#
# This weight comes from the *beta-binomial* model, in which each review has a true share of its
# own, and each voter tosses that coin. It levels off, because even the true share is only partly
# set by the text.

# %%
examples = pd.DataFrame({"helpful": [0, 1, 3, 9, 90], "total": [0, 1, 4, 10, 100]})
polls = Votes.of(examples)
show(examples.assign(share=polls.values / 100, weight=polls.weights), {"weight": ".2f"})

# %% [markdown] tags=["unless:target"]
# This data has no votes, or too few to learn from, so the experiments are left out. To see them,
# run `make 08 DATA=amazon-books`.

# %% [markdown] tags=["section-if:target"]
# ## What do this data's votes show?

# %%
votes = target.votes(study.train)
values = pd.Series(votes.values).dropna()
say(
    f"Here we predict the {target.name}, which is known for {len(values):,} training reviews.",
    f"Its mean is {values.mean():.1f} and its median is {values.median():.1f}, and for",
    f"{(values == 0).mean():.0%} of them it is 0.",
)

# %%
last = 100 if target.is_share else int(values.quantile(0.98)) + 1
figure, [axes] = plots.canvas(f"How is the {target.name} spread?", height=2.8)
axes.hist(values.clip(upper=last), bins=min(last, 100) + 1, range=(-0.5, last + 0.5), rwidth=0.9)
note = " (the last bar includes all above it)" if values.max() > last else ""
axes.set(xlabel=target.label + note, ylabel="reviews")
axes.locator_params("x", integer=True)
study.figure("spread", figure)

# %% [markdown] tags=["data:amazon-books"]
# Many reviews have only a vote or two, so about half of the shares are exactly 0% or 100%, and many
# others are simple fractions. That is the shape of small polls, and says little about the
# reviews. Our headline scores therefore use the reviews with five or more votes.

# %% [markdown]
# ### Do votes depend on who saw the review?
#
# A review must be seen to get a vote. An older one has had longer. A popular product has more
# readers, but also more reviews to share them among. Neither shows in the text, so both limit what
# any model can do. We check whichever of the two this data allows.

# %%
known = study.known.assign(product=study.known.get("product", ""), date=study.known.get("date"))
counts = known[target.columns[-1]].astype(float)
outcomes = pd.DataFrame({"mean votes": counts, "with any vote, in %": 100 * np.sign(counts)})
if target.is_share:
    outcomes[f"mean {target.label}"] = target.votes(known).values


def age_in_fifths(rows: pd.DataFrame) -> pd.Series:
    """From 1 for the oldest fifth of a product's reviews to 5, if it has five different dates."""
    dates = pd.to_datetime(rows["date"]).groupby(rows["product"], dropna=False)
    fifths = 1 + (dates.rank() - 0.5) * 5 // dates.transform("count")
    return fifths[dates.transform("nunique") >= 5].dropna().astype(int)


def show_votes_by(groups: pd.Series, name: str, otherwise: str) -> None:
    if groups.nunique() < 2:
        return say(otherwise)
    show(outcomes.loc[groups.index].groupby(groups.rename(name)).mean(), ".1f")


lack = "This data has no dates, or too few different ones, to show the effect of age."
show_votes_by(age_in_fifths(known), "fifth of the product's reviews, oldest first", lack)

# %%
sizes = known["product"].map(known["product"].value_counts()).dropna().astype(int)
quarters = sizes.groupby(np.ceil(4 * sizes.rank(pct=True))).transform("max")
lack = "This data has no products of different sizes, to show the effect of popularity."
show_votes_by(quarters, "reviews of the product, up to", lack)

# %% [markdown] tags=["default-data"]
# Popularity hardly matters here: a review gets about as many votes whether its product has few
# reviews or hundreds.

# %% [markdown] tags=["data:amazon-books"]
# Both matter. The oldest fifth of a novel's reviews have over five times the votes of the newest,
# which also get a lower share. And fame does not bring a review more votes but fewer, since
# thousands of others compete with it.

# %% [markdown]
# ### A ladder of models
#
# Each *rung* of the ladder names the input that a model reads, and the regressions from which the
# validation reviews choose one. The lowest rungs need no reading. "Length" is a straight line through
# the logarithm of the number of tokens, and "Stars" is the mean for each rating. "Length with stars"
# gives both to a few boosted trees. A shop knows both as soon as a review is posted, so that is the
# baseline to beat.

# %% tags=["definition"]
from reviewkit.models.helpfulness_ladder import boosting, baseline_rungs  # noqa: F401

# %% [markdown]
# The higher rungs are the kinds of model that we used for ratings. `"words"` is the TF-IDF of the
# words, with the length. `"topics"` is that TF-IDF squeezed into 60 numbers, as in
# [notebook 06](06_neural_networks.ipynb), with the length and the happiness of the words. A straight
# line can predict 110% or −2 votes, so we clip it. Logistic regression cannot leave the range of a
# share, and *Poisson regression*, its cousin for counts, cannot go below 0.

# %% tags=["definition"]
from reviewkit.models.helpfulness_ladder import reading_rungs

# %% [markdown]
# At the top is the *stacked model*, `reviewkit.HelpfulnessModel`. With the terms of
# [notebook 07](07_stacked_model.ipynb), but no phrases longer than two, it scores a review twice:
# for helpfulness, and for tone, which it learns from the stars. A smooth surface then joins those
# two scores with the length, so that length can count differently in praise and in complaint. It
# predicts from the text alone, or, as "Stacked model + stars", from the stars as well.

# %%
ladder = Ladder(target, study.train, study.validation)
ours = stack_guesses(fit_helpfulness(target, study.train), study.validation)

# %% [markdown]
# ### Does reading help?
#
# *RMSE* is the typical miss. *Pearson's correlation* is 1 if prediction and truth lie on a rising
# line, and 0 if they are unrelated; a constant has none. A few reviews are hard for every model, so
# each score by itself has a wide interval. The figure shows each model's difference from length with
# stars on the same reviews, which is known far more exactly.

# %%
_, guesses = ladder.choose(baseline_rungs() | reading_rungs(target))
guesses |= ours
contest = Contest.of(target, study.validation, guesses, study.scorer)
judge = contest.judged_by("RMSE", "Pearson")
gains = judge.changes(contest.guesses, contest.guesses[LENGTH_WITH_STARS]).drop(LENGTH_WITH_STARS)
study.figure("ladder", plots.intervals(gains, "Which models beat length with stars?"))

# %%
shown = [CONSTANT, LENGTH_WITH_STARS, STACK, WITH_STARS]
show(
    judge.table(contest.guesses).loc[shown].rename_axis(f"{len(contest.rows):,} {target.reviews()}")
)
say(
    meaning(
        gains.loc[WITH_STARS].iloc[0],
        "The words say something that length and stars do not: given all three, the stacked model misses by less.",
        "The words only get in the way: given all three, the stacked model does worse than length and stars.",
        "We cannot show that the words add anything to length and stars.",
    )
)
say(contest.verdict(), lead="From the text alone.")

# %% [markdown] tags=["default-data"]
# The gain is real, but it is only about 2% of the miss, because a few reviews with dozens of votes make
# up most of that. Plain Poisson regression on the words does at least as well as the stacked model.
# The three models that see the words only as 60 topics gain little or nothing.

# %% [markdown] tags=["data:amazon-books"]
# A correlation of 0.66 looks impressive until you see that length and stars get 0.63 without reading
# a word. None of the classic models clearly beats that. The stacked model does in RMSE, by about one
# point, and by more when it too may see the stars. The last table in this notebook is a warning: on the
# test novels, the text alone correlates no better than length with stars.

# %% [markdown] tags=["section-if:target.is_share"]
# ### How much of the rest is luck?
#
# Even a model that knew every true share would miss, because a few voters are a poor sample. To
# find that *ceiling*, we fit the spread of the true shares, simulate each review's votes, and score
# the true shares against them. Here are the correlations at each number of votes.

# %%
if target.is_share:
    models = {name: guesses[name] for name in shown[1:]}
    show(by_votes(target, study.validation, models, study.scorer))

# %% [markdown] tags=["data:amazon-books"]
# Always ask which reviews a score is for. On all the voted reviews, the votes are so noisy that
# nothing could do much better than 0.5, and length with stars is already nearly there. Among well-voted
# reviews every score rises, but the ceiling rises further. That gap is not luck: it is what the
# models cannot see, such as a review's age and its place on the page, or what they miss in the text.

# %% [markdown]
# ### Is it right on average?
#
# We sort the reviews by the stacked model's prediction into ten equal groups. A dot on the dashed
# line means that the prediction is right on average. The bars hold the middle half of each group,
# and show how much an average says about one review.

# %%
tenths = contest.tenths()
figure, [axes] = plots.canvas(
    "Do reviews that are predicted to be more helpful turn out so?", height=3.7
)
axes.vlines("predicted", "low", "high", data=tenths, alpha=0.3, lw=5, label="middle half")
axes.plot("predicted", "observed", "o", data=tenths, label="mean of a tenth of the reviews")
axes.plot("predicted", "predicted", "--", data=tenths, c=plots.GREY, label="observed = predicted")
axes.set(xlabel=f"predicted {target.label}", ylabel=f"observed {target.label}")
figure.legend(loc="outside lower center", ncols=3)
study.figure("predicted", figure)

# %% [markdown] tags=["default-data"]
# The tenth with the highest predictions gets nearly ten times the votes of the lowest, so the model
# is informative on average. But nearly every bar reaches down to 0: it cannot promise that any one
# review will get a vote.

# %% [markdown] tags=["data:amazon-books"]
# The dots keep close to the line from 20% to 80%, so a prediction can be read as a percentage. One
# review can still land far from it: in the middle groups, the middle half alone spans over 30 points.

# %% [markdown]
# ### Would three labels be easier?
#
# A shop may want only a label: low, middling or high. For a share, the bands meet at a third and two
# thirds. For a count, low means no vote, and high means more than the median of the other reviews. We
# can train a classifier on the bands, or cut a regression at their edges.

# %%
edges = [100 / 3, 200 / 3] if target.is_share else [0.5, values[values > 0].median() + 0.25]
bands, enough = np.digitize(ladder.votes.values, edges), target.enough(study.validation)

# %% tags=["if:np.ptp(bands)"]
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression


logistic = LogisticRegression(C=0.3, solver="newton-cg")
labels = {
    "always the commonest band": ladder.predict(DummyClassifier(), "length", bands),
    "a classifier of length with stars": ladder.predict(logistic, "length with stars", bands),
    "a classifier of the words": ladder.predict(logistic, "words", bands),
    "the stacked model, cut": np.digitize(guesses[STACK], edges),
}
right = {way: band[enough] == np.digitize(judge.truth, edges) for way, band in labels.items()}
show(study.scorer(contest.rows, metrics=[mean_of("accuracy", ".1%")]).table(right))

# %% [markdown] tags=["default-data"]
# Nearly half of these reviews have no vote, so always saying "low" is hard to beat. Cutting the
# regression does badly, because an expected count is pulled up by the few reviews with dozens of
# votes, and is hardly ever near 0. For labels, train a classifier.

# %% [markdown] tags=["data:amazon-books"]
# Unlike a count, a share is spread over all three bands, and cutting the regression is as good as
# training a classifier. But neither way of reading the words does better than length with stars.


# %%
def by_product(rows: pd.DataFrame, fewest: int) -> list[pd.DataFrame]:
    return [product for _, product in rows.groupby("product") if len(product) >= fewest]


rows = known.loc[study.validation.index].assign(predicted=guesses[STACK])
rows["truth"], rows["length"] = target.votes(rows).values, rows["document"].str.len()
rows["is_critical"] = rows["rating"] < (study.scale[0] + study.scale[-1]) / 2
scored = [each for each in by_product(rows[enough], 5) if each["truth"].nunique() > 1]
shuffled = rows.sample(frac=1, random_state=0)  # So that the file's order breaks no ties.
criticised = [each for each in by_product(shuffled, 10) if each["is_critical"].any()]

# %% [markdown] tags=["section-if:len(scored) >= 5"]
# ### Does it put a product's reviews in a better order?
#
# A shop compares the reviews of one product, and could simply show the longest first.
# *Spearman's correlation* asks only whether two orders agree. We take it within each product that
# has five reviews to score, and average it. The *lead* is how far our order is ahead.


# %%
def agreement(products: list[pd.DataFrame], column: str) -> np.ndarray:
    """For each product, how well the order of this column agrees with that of the votes."""
    return np.nan_to_num([spearman(product["truth"], product[column]) for product in products])


by_model, by_length = agreement(scored, "predicted"), agreement(scored, "length")
scorer = Scorer(np.zeros(len(scored)), metrics=[mean_of("Spearman")])
orders = {"predicted helpfulness": by_model, "longest first": by_length}
show(scorer.table(orders).rename_axis(f"{len(scored):,} products"))
lead = scorer.differences(by_model, by_length)["Spearman"]
say(
    f"The lead is {lead}.",
    meaning(
        lead,
        "The model orders a product's reviews better than their length does.",
        "Showing the longest first would be better than using the model.",
        "For this job, showing the longest first cannot be told from using the model.",
    ),
)

# %% [markdown] tags=["section-if:len(criticised) >= 5"]
# ### Does that order bury criticism?
#
# Readers often vote for opinions that they share. A model that learns this may push every complaint
# off the first page. Call a review *critical* if its rating is below the middle of the scale. We
# take each product with ten reviews or more, at least one of them critical, and look at its top five.
#
# The last row is `reviewkit.show_first`. Its list opens with the most helpful favourable review and
# the most helpful critical one, and then goes on by helpfulness.


# %%
def critical_shares(products: list[pd.DataFrame], scale: np.ndarray) -> dict[str, np.ndarray]:
    """For each kind of list, each product's share of critical reviews."""
    lists = {
        "all the reviews": products,
        "most helpful votes": [each.nlargest(5, "helpful_votes") for each in products],
        "predicted helpfulness": [each.nlargest(5, "predicted") for each in products],
        "show these first": [show_first(each, each["predicted"], scale) for each in products],
    }
    return {name: np.array([top["is_critical"].mean() for top in lists[name]]) for name in lists}


SILENT = Metric(
    "lists with no critical review", lambda _, shares: np.mean(shares == 0), False, ".1%"
)
scorer = Scorer(np.zeros(len(criticised)), metrics=[mean_of("critical reviews", ".1%"), SILENT])
buried = scorer.table(critical_shares(criticised, study.scale))
show(buried.rename_axis(f"{len(criticised):,} products"))

# %% [markdown] tags=["default-data"]
# Shoppers for clothes do value warnings: the predicted order shows more criticism than the reviews
# hold as a whole. Even so, a third of its lists have none. Here is the guarded list for the product
# with the most reviews.

# %% tags=["default-data"]
product = rows[rows["product"] == rows["product"].mode()[0]]
first = show_first(product, product["predicted"], study.scale, size=3)
show(first[["rating", "predicted", "text"]], {"rating": "g", "predicted": ".1f"})

# %% [markdown] tags=["data:amazon-books"]
# On novels the danger is real. Nearly a fifth of the reviews are critical, and they are often among
# those with the most helpful votes, but they draw unhelpful ones too. Ordered by predicted
# share, 15 of the 16 novels show no criticism at all. The guard brings it back
# to about its true proportion.

# %% [markdown]
# ### What should a writer do?
#
# A list of the words with the largest weights mostly names products. So we test habits that a writer
# can choose, each found by a rough pattern for English.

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

# %% [markdown]
# Long reviews have more of every habit, so we must compare like with like. We take away all that the
# product and some *controls* explain, both from the helpfulness and from the habit. If $y$ and $x$
# are what is left of them, the habit's effect is the slope
#
# $$b = \frac{\sum x y}{\sum x^2}$$

# %%
votes = target.votes(study.known)
voted = study.known.assign(helpfulness=votes.values, weight=votes.weights).query("weight > 0")
products = known["product"][voted.index].fillna("")
SLOPE = Metric(target.unit, lambda xx, xy: xy.sum() / (xx.sum() + 1e-9), True, ".2f")


def left_over(columns: pd.DataFrame, controls: pd.DataFrame) -> np.ndarray:
    """What the product and the controls do not explain, scaled for weighted least squares."""
    table, weights = pd.concat([columns, controls], axis=1).astype(float), voted["weight"]
    totals = table.mul(weights, axis=0).groupby(products).transform("sum")
    table -= totals.div(weights.groupby(products).transform("sum"), axis=0)
    wanted, known = np.hsplit(table.mul(np.sqrt(weights), axis=0).to_numpy(), [columns.shape[1]])
    return wanted - known @ np.linalg.lstsq(known, wanted)[0]


def effect(habit: pd.Series, controls: pd.DataFrame) -> object:
    """The slope with its interval, from each product's part of the two sums."""
    y, x = left_over(voted[["helpfulness"]].assign(habit=habit), controls).T
    xx, xy = pd.DataFrame(np.c_[x * x, x * y]).groupby(study.scorer(voted).groups).sum().T.values
    return Scorer(xx, metrics=[SLOPE]).differences(xy, 0 * xy)[target.unit]


# %% [markdown]
# The controls are the stars, the review's age if it is known, and the length, except where length
# is the habit. Among up to eight tests, one narrow result may be chance.

# %%
controls, doublings = pd.get_dummies(voted["step"]), np.log2(voted["text"].str.len())
if "date" in voted:
    controls["age"] = voted["date"].rank(pct=True).fillna(0.5)
effects = {"write twice as much": effect(doublings, controls)}
for habit, pattern in HABITS.items():
    if 20 <= (has := voted["text"].str.contains(pattern)).sum() <= len(voted) - 20:
        effects[habit] = effect(has, controls.assign(length=doublings, bend=doublings**2))
effects = pd.Series(effects).sort_values(key=lambda s: s.map(lambda e: -e.value))
title = f"Which habits go with a higher {target.name}?"
study.figure("habits", plots.intervals(effects.to_frame(target.unit), title))

# %% [markdown] tags=["default-data"]
# Length dwarfs the rest: a review twice as long gets about one more vote. Giving figures is the only
# other habit with a clear gain, perhaps because a height and a size help a reader to choose her own.

# %% [markdown] tags=["data:amazon-books"]
# Length dwarfs the rest: writing twice as much goes with about eight more points. Comparing the novel
# with something helps a little. To our surprise, "because" and its kin go with a lower share, as
# exclamation marks do.

# %% [markdown]
# ## Does it work on other data?
#
# This table is *recorded* from `make benchmark`, and does not change with your data. It gives
# Pearson's correlation on the test reviews of four public corpora, read without their titles. Two
# have shares, and two have only counts.

# %%
show(recorded("helpfulness.correlations"))

# %% [markdown]
# The text's best-looking score, on well-voted book reviews, is one that length with stars gets too.
# There the text is worth about as much as the stars, and adds a little to them. In this table, only on
# clothing does the text alone clearly beat that baseline, and on Metacritic's film reviews nothing works.
#
# Last, if this data has votes, the stacked model and the baselines learn again from train and
# validation together, for [the report](09_evaluation_report.ipynb) to score on the test reviews.

# %%
record_helpfulness(study)

# %% [markdown]
# ## What this does not show
#
# Votes measure attention and agreement as well as usefulness, and the model inherits both. Reviews
# that drew votes may not be like those that drew none, which are the ones that a shop wants scored.
# A habit that goes with helpfulness need not cause it. And the beta-binomial model assumes that
# voters act independently, when a review that is voted up is also shown more.
#
# ## Exercises
#
# To change this lesson and run it on the default data, open [its
# notebook](08_helpfulness.ipynb?download) with
# `.venv/bin/jupyter lab`. These exercises need data with votes.
#
# 1. In `baseline_rungs`, give "Length with stars" a plain `Ridge(1)`, and run the ladder again. Which
#    models now look better, and what does that say of results that are quoted against a weak baseline?
# 2. Add a rung to `reading_rungs` for scikit-learn's `LinearSVR` on `"words"`. It aims at the median,
#    not the mean. Guess what that does to RMSE and to the correlation, and then check.
# 3. Add a habit of your own to `HABITS`. Then take `length` and `bend` out of the controls. Why do
#    most habits suddenly look good?
#
# ## References
#
# - Danescu-Niculescu-Mizil, Kossinets, Kleinberg and Lee (2009), "How opinions are received by online
#   communities: a case study on Amazon.com helpfulness votes", *WWW*. They find that a review's votes
#   depend on how its rating sits among the product's other ratings, and not on its text alone.
# - Du, Rong, Michalska, Wang and Zhang (2019), "Feature selection for helpfulness prediction of online
#   product reviews: an empirical study", *PLoS ONE* 14(12). It compares 30 features of the text.
