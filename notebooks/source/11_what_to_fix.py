# %% [markdown]
# # What should we fix?
#
# An analyst already has the stars. They are asked what people complain of, what it costs, which
# product has the problem, and since when. `reviewkit brief` answers on one page, and a run saves
# that page as `brief/brief.html`. This notebook shows how each answer is reached, and how far it
# can be trusted. Tables marked *recorded* were measured on public corpora, whatever
# your data is.

# %% tags=["slow"]
import numpy as np
import pandas as pd

from reviewkit import plots
from reviewkit.findings import Encoders, Likeness, bundled, scores, stars_lost
from reviewkit.predictor import with_encoders
from reviewkit.study import Study, check, recorded, say, shortened, show
from reviewkit.text.clauses import clauses
from reviewkit.tools.brief.files import brief_of

study = Study("11")
found, names = brief_of(study)
themes = found.themes.set_index("theme")

# %% [markdown]
# ## From reviews to complaints
#
# One review says several things, and a five-star review may hold a complaint. So we cut each
# review into *clauses*: at the end of a sentence, at "but", and at a comma between two statements.

# %%
example = "Lovely colour, but the lid leaks. No rust so far! Very disappointed."
show(pd.DataFrame({"clause": clauses(example)}))

# %% [markdown]
# The `general` model gives a clause its own stars, and one under 2.9 is a *complaint*, unless the fault
# was only feared ("I was worried that it would leak"). The model can hear that "no rust" is good news,
# which a count of the word "rust" cannot. The review's own stars play no part, so a theme's cost is
# not built into it.
#
# Reading is slow, so the cheap steps come first. A count of its words passes over a clause that is
# plain praise or suggests no fault, which loses about one mention in twenty. The rest are matched with
# the themes, as below, and only a clause that fits one is given its stars.
#
# ## From complaints to themes
#
# Clustering the complaints would give wide groups that no name fits. So we start from names. A
# *catalogue* lists common faults, each with wordings that a language model wrote. Here are three, and
# one list of clauses that name nothing to fix.

# %%
NAMES = ["Too small or tight", "Too big or loose", "Leaks", "Mere verdicts"]
few = [theme for theme in bundled("catalogue") + bundled("no_fault") if theme.name in NAMES]
samples = [(len(theme.wordings), " | ".join(theme.wordings[:3])) for theme in few]
show(pd.DataFrame(samples, [theme.name for theme in few], ["wordings", "the first three"]))

# %% [markdown]
# The *likeness* of two clauses is mostly the cosine of their vectors, from an encoder that was made to
# compare sentences. That puts "too big" beside "too small", so three tenths of it is the cosine of
# their words' TF-IDF. With $K$ for the squared likeness of each wording to each other, and $Y$ for a 1
# under each wording's theme, a clause with squared likenesses $k$ gets the scores
#
# $$k \, (K + \lambda I)^{-1} \, Y$$
#
# This is *kernel ridge regression*. A score is near 1 for a theme's own wordings, and lower for other
# clauses. One that names no fault should score highest under “Mere verdicts”. A theme's name counts as
# one of its wordings, and $\lambda$ is 0.3.

# %% tags=["if:found.has_encoder"]
encoders = Encoders(with_encoders())
wordings = pd.Series({theme.name: theme.examples for theme in few}).explode()
likeness = Likeness(wordings.tolist(), encoders, is_foreign=False)
K, Y = likeness(wordings.tolist()) ** 2, pd.get_dummies(wordings.index)[wordings.index.unique()]
weights = np.linalg.solve(K + 0.3 * np.eye(len(K)), Y.to_numpy(float))

# %% tags=["if:found.has_encoder"]
tried = [
    "the sleeves pinch my arms",
    "the sleeves are like balloons",
    "tea seeps out",
    "it was blue",
]
scored = likeness(tried) ** 2 @ weights
show(pd.DataFrame(scored, tried, Y.columns), "z.2f")
check(
    np.allclose(scored, scores(tried, few, encoders, is_foreign=False), atol=1e-3),
    "The package gives these clauses the same scores.",
    "Its scores are not the package's.",
)

# %% [markdown]
# A complaint goes to its best theme if that scores enough: 0.18 for a harsh complaint, and up to
# 0.42 for a mild one, which may only name a topic. "X and Y" is also tried in parts, so it can
# count under both, but a part needs 0.42. The whole catalogue competes, even where a fault is not
# among a file's themes. So a clause gets the same themes whatever other reviews stand beside it,
# and next month's counts can be compared with this month's.
#
# ### Which themes does this file have?
#
# Among the complaints that the catalogue leaves over, we look for crowds of like ones that share a
# word, and name each crowd by that word. Of all the themes that several reviews have, we keep
# up to 25. Three fifths of the places go to those that are commonest in unhappy reviews. Then come grave
# faults, such as an injury, and up to five faults that stand out in one product, since both kinds
# may be rare. Any places left go to the next commonest.

# %%
if "themes" in found.missing:
    say(found.missing["themes"])
else:
    show(themes.head(8)[["reviews", "words", "quote_1"]].rename(columns={"quote_1": "one of them"}))

# %% [markdown] tags=["default-data", "if:len(themes)"]
# The `words` are the commonest things said, word for word, each with its number of reviews. They let
# a reader check that a theme's name is true.

# %% [markdown]
# ### Are the names true?
#
# *Recorded.* A language model that saw no scores read 20 mentions of each of six files' top five
# themes, and 40 unhappy reviews of each, so these figures are model-labelled. For them the
# encoders read every doubtful clause, without the quick count of words.

# %%
show(recorded("brief.audit"))

# %% [markdown]
# ### Are these the themes that people would choose?
#
# *Recorded.* CrowdFlower's contributors gave a reason to each of 9,178 complaints tweeted at
# airlines. Some tweets say which reason each theme stands for, and others are scored, by the mean F1
# over seven reasons. The peer is scikit-learn's NMF. The number of themes can move this score, so NMF
# is tried with fewer than ours and with more.

# %%
show(recorded("brief.labels"))

# %% [markdown]
# *Recorded.* A finding should not hang on which reviews happened to be written. Here two random
# halves of a corpus get their themes apart, and we count how many of the five costliest agree.

# %%
show(recorded("brief.halves"))

# %% [markdown]
# ## What does a theme cost?
#
# Unhappy reviews complain of several things, so comparing reviews with and without one theme
# blames it for the others too. We regress the rating $r$ on all the themes at once, where $x_t$ is 1
# if the review has theme $t$. The cost is that theme's share of reviews, times what it takes off:
#
# $$r = a + \sum_t b_t x_t, \qquad \text{stars lost}_t = -b_t \, \bar{x}_t$$


# %%
def cost(has: pd.DataFrame, ratings: pd.Series) -> pd.Series:
    """`has` is 1 where a review (row) has a theme (column)."""
    _, *slopes = np.linalg.lstsq(np.c_[np.ones(len(has)), has], ratings)[0]
    return -has.mean() * slopes


# %% [markdown]
# A case to check by hand: a leak takes off two stars, in half of the reviews, so it costs one star.
# Noise always comes with a leak and takes off nothing more, though its reviews are far below average.

# %%
has = pd.DataFrame({"leak": [0, 0, 1, 1] * 10, "noise": [0, 0, 0, 1] * 10})
ratings = pd.Series([5, 5, 3, 3] * 10)
show(cost(has, ratings).to_frame("stars lost"), "z.2f")
check(
    np.allclose(cost(has, ratings), stars_lost(has, ratings)["stars_lost"]),
    "The package gives the same costs, and adds a 95% interval to each.",
    "Its costs are not the package's.",
)

# %% tags=["if:len(themes)"]
figure, [axes] = plots.canvas(
    "Which complaints cost the most stars?", height=1.2 + 0.25 * len(themes)
)
plots.bars(axes, themes["stars_lost"], "what the average rating would gain without it", letters=50)
axes.hlines(
    range(len(themes)),
    themes["stars_lost_low"],
    themes["stars_lost_high"],
    "black",
    label="95% interval",
)
axes.legend(loc="lower right")
study.figure("costs", figure)

# %% [markdown]
# This is an association. A writer who is already cross looks for faults, so a fix may gain less.
# The interval allows for which reviews were written, but not for how the themes were drawn.
#
# ## Which product?
#
# Fisher's exact test compares each product's share of each theme with that of all the others.
# Many pairs are tested, so some would pass by luck: the rule of Benjamini and Hochberg
# (1995) limits the share of alerts that are false. An alert also needs five reviews with the theme, and
# twice the others' rate, even among reviews of like length.

# %%
alerts = found.alerts.assign(product=found.alerts["product"].map(lambda p: names.get(p, p)))
products = alerts.query("kind == 'product'")[["product", "theme", "rate", "other_rate"]]
if "products" in found.missing:
    say(found.missing["products"])
else:
    show(products.head(8), ".1%")

# %% [markdown]
# ## Since when?
#
# For the whole file and for each product with 40 dated reviews, we try up to 24 cuts in time, and the
# stretches between them, and score how much the rating or a theme differs across each. But the best
# of many cuts looks good even if nothing has changed. Here are 1,000 made-up histories of pure noise.
# A gap of 1.96 standard errors should turn up in 5% of them.

# %%
months = np.random.default_rng(0).normal(size=(1000, 25))
cuts = np.arange(1, 25)
before = months.cumsum(axis=1)[:, :-1] / cuts
after = (months.sum(axis=1, keepdims=True) - before * cuts) / (25 - cuts)
is_alarm = abs(after - before) / np.sqrt(1 / cuts + 1 / (25 - cuts)) > 1.96
say(
    f"A cut that was fixed beforehand raises a false alarm in {is_alarm[:, 12].mean():.0%} of them.",
    f"The best of {len(cuts)} cuts raises one in {is_alarm.any(axis=1).mean():.0%}.",
)

# %% [markdown]
# So the bar rises with the number of cuts, and again with the number of products and themes. Where a
# change is clear, we fit level stretches to it, and a straight line too. If the line fits about as well,
# it is a *drift*, and has no date. A change must also be large enough to matter: a twentieth of the
# scale for the rating, and half as many again for a theme.
#
# Two things would raise false alarms. Reviews tend to get shorter over the years, and then every
# theme seems to fall: so a theme is held against what reviews of that length usually have. And all
# products may decline together: so each is also held against the trend of the others.

# %%
changes = alerts.query("kind != 'product'").fillna({"product": "all reviews"}).head(8)
changes = changes.assign(date=changes["date"].dt.date).set_index("product")
changes = changes[["theme", "kind", "date", "other_rate", "rate"]]
changes = changes.rename(columns={"other_rate": "before", "rate": "since"})
if "changes" in found.missing:
    say(found.missing["changes"])
else:
    show(changes)

# %% [markdown]
# *Recorded.* How often is a change found? Here made-up ratings fall by half a star, with 200 reviews
# on each side. That is hard to see where ratings are divided between one star and five, and harder
# still among twelve products, each of which could raise a false alarm.

# %%
show(recorded("brief.simulations"))

# %% [markdown]
# *Recorded.* Does an alarm ring when it should? We add a complaint, in four wordings, to 15% of one
# product's reviews (`product`), or of those from some month on (`change`). The stars stay as they
# were. A change has only about half as many sentences to go on. Where a product gets a review or
# two a month, as the novels do, the first planted sentence can come long after the month that
# it should reveal. No method can name that month.

# %%
show(recorded("brief.planted"))

# %% [markdown]
# *Recorded.* And is it silent when it should be? With products and dates shuffled, any alert is false.

# %%
show(recorded("brief.shuffled"))

# %% [markdown]
# ## Which stars contradict their text?
#
# A model that has learned from a review has learned its slip too. So the reviews are dealt into
# three parts, and each is judged by a stacked model of the other two, with the rule of
# [notebook 07](07_stacked_model.ipynb). If the run has the encoder, the `general` model then gives a
# second opinion on those that were flagged. `chance` is that of a rating on the writer's side of the
# scale. The least likely come first, but a mild rating must be the more unlikely: four stars for a
# grumble is a matter of taste.

# %%
odd = found.mismatches.head(5)
odd = odd[["rating", "chance"]].assign(review=shortened(odd["text"].astype("str"), 200))
if "mismatches" in found.missing:
    say(found.missing["mismatches"])
else:
    show(odd, {"chance": ".2%"})

# %% [markdown]
# *Recorded.* We flip the stars of 1% of the reviews, and count the flipped ones among a list's
# first 50. The reviewers' own slips count as misses. The peer is cleanlab.

# %%
show(recorded("brief.flipped"))

# %% [markdown]
# ## Which reviews should be shown first?
#
# One vote out of one is weak evidence, and a new review has none. So the helpful share $m$ that
# [notebook 08](08_helpfulness.ipynb)'s model expects counts as six votes, and $h$ helpful votes of $n$
# real ones update it. Readers gather at good reviews, which the last term allows for:
#
# $$\text{merit} = \frac{6m + h}{6 + n} + 0.06 \log (1 + h)$$
#
# Where votes have no totals, the real count updates the expected count in the same spirit.
# Each product's list opens with its best favourable review and its best critical one.
#
# *Recorded.* We hide most of the votes on Amazon's reviews of novels, rank by the rest, and score on
# the hidden ones. Each cell is the helpful share of a novel's top five, and then the Spearman
# correlation within a novel.

# %%
show(recorded("brief.votes"))

# %% [markdown]
# ## Limits
#
# - Some clauses land in the wrong theme. Read a theme's rows
#   in `mentions.csv` before you spend money on it.
# - A complaint that is worded mildly, or is spread over two sentences, is missed. Shares are
#   therefore likely to be too low.
# - Themes are drawn afresh for each file. To compare two months, give both the same `--themes`.
# - The checks are nearly all in English.
#
# ## Exercises
#
# To change this lesson and run it, open [its notebook](11_what_to_fix.ipynb?download) with
# `.venv/bin/jupyter lab`.
#
# 1. Change `cost` so that it compares the reviews with and without one theme at a time. What
#    does it then say that noise costs, in the case that we checked by hand?
# 2. In a copy of the brief's `themes.txt`, split the costliest theme in two, and give the copy to
#    `--themes`. Do the two costs add up to the old one? Why might they not?
#
# ## Reference
#
# - Benjamini and Hochberg (1995), "Controlling the false discovery rate", as
#   [SciPy documents it](https://docs.scipy.org/doc/scipy-1.16.2/reference/generated/scipy.stats.false_discovery_control.html).
