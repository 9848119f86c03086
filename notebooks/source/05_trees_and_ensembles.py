# %% [markdown]
# # Can a few plain questions predict a rating?
#
# A *decision tree* asks a question about a review, then another that depends on the answer, until
# it is ready to guess. It is the one model here that a person can follow by hand. We grow one from
# scratch, read it, and check whether it learns the wrong thing. Then we give up readability for
# many trees at once, and ask whether that beats a linear model.

# %%
import pandas as pd

from reviewkit import plots
from reviewkit.evaluation import (
    Features,
    Sweep,
    Trial,
    best_of,
    from_probabilities,
    listed,
    metrics,
    predict,
    sweep,
)
from reviewkit.study import BASELINE, Study, check, meaning, sample, say, show
from reviewkit.text import FULL, HAPPINESS, LENGTH, Cleaner, TreeFeatures

study = Study("05")
has_products = "product" in study.known and study.known["product"].notna().any()

# %% [markdown]
# ## Which question is best?
#
# A good question sorts reviews into two groups whose ratings are alike. We measure "alike" by the
# *squared error* around each group's mean, because 1 is nearer to 2 than to 10. A question's *gain*
# is the squared error that it removes. With $n$ reviews, of which $n_{\text{yes}}$ answer yes and
# $n_{\text{no}}$ answer no, that comes to:
#
# $$\text{gain} = \frac{n}{n_{\text{yes}} \, n_{\text{no}}} \left( \sum_{i \in \text{yes}} (y_i - \bar{y}) \right)^2$$
#
# Take four toy reviews rated 1, 2, 9 and 10. Their mean is 5.5 and their squared error is 65.
# Asking for "love" leaves {1, 2} and {9, 10}, with an error of 1. Asking for "long" leaves {1, 9}
# and {2, 10}, with 64. To a rule that ignores order, the two questions are equally good.

# %%
import numpy as np


def gain(y: np.ndarray, yes: np.ndarray) -> float:
    return len(y) / (yes.sum() * (~yes).sum()) * (y - y.mean())[yes].sum() ** 2


toy = pd.DataFrame({"long": [0, 1, 0, 1], "love": [0, 0, 1, 1]})
stars = np.array([1, 2, 9, 10])
show(pd.DataFrame({"gain": {word: gain(stars, toy[word] > 0) for word in toy}}), "g")

# %% [markdown]
# Squared error is variance times the number of reviews, so we call ours the *variance tree*.
#
# Calling `gain` for every feature and threshold would be slow. But the formula needs only the reviews
# that answer yes. So we keep only the *cells* of the matrix that are above their feature's lowest
# value, or *floor*, and sort each feature's cells from the largest down. If four reviews say "love" 3,
# 1, 1 and 0 times, its cells are 3, 1, 1. Cutting after the 3 asks "twice or more?", and cutting after
# the last 1 asks "at all?". One running sum of the errors then gives the gain of every cut.

# %% tags=["definition"]
from reviewkit.models.variance_tree import best_question  # noqa: F401

# %% [markdown]
# ## Growing and pruning
#
# A tree is made of *nodes*. A node with no question is a *leaf*.

# %% tags=["definition"]
from reviewkit.models.variance_tree import Node  # noqa: F401

# %% [markdown]
# To *grow* a tree, ask the best question, and do the same for each of the two groups.

# %% tags=["definition"]
from reviewkit.models.variance_tree import grow  # noqa: F401

# %% [markdown]
# A full tree learns its training reviews by heart. To *prune* it, we merge two leaves whenever the
# question between them gains less than a threshold, and repeat from the bottom up. A weak question
# survives if a strong one hangs below it.

# %% tags=["definition"]
from reviewkit.models.variance_tree import prune, prune_to  # noqa: F401

# %% [markdown]
# To predict, send each review down to its leaf, and give the shares of the ratings that training
# left there. Change any of these cells if you like: open
# [its notebook](05_trees_and_ensembles.ipynb?download) with `.venv/bin/jupyter lab`, and everything
# below uses your version.

# %% tags=["definition"]
from reviewkit.models.variance_tree import VarianceTree

# %% [markdown]
# Our tree may ask about the counts of the 300 most frequent words, the happiness score of
# [notebook 01](01_eda_and_word_clouds.ipynb), and the length. With so few words there is no room
# for "the", so the text is fully cleaned first, and the length counts the words that are left.

# %%
TREE_LIMIT = 40_000
features = study.features(Cleaner(FULL), TreeFeatures(300), limit=TREE_LIMIT)
X, y, names = features.train, features.train_steps, features.terms
full = VarianceTree().fit(X, y)
say(
    f"Grown to the end on {len(y):,} reviews, the tree has {len(full.root_.leaves()):,} leaves.",
    f"Its accuracy is {full.score(X, y):.1%} on those reviews, and",
    f"{full.score(features.validation, study.validation['step']):.1%} on the validation reviews,",
    f"where always guessing the commonest rating gets {study.baseline.best['accuracy']:.1%}.",
)

# %% [markdown]
# ## Is it right?
#
# scikit-learn's regression tree uses the same rule. The two part ways wherever two questions tie,
# which is common in small groups. So we compare them question by question, on up to 500 reviews: at
# every node, scikit-learn's best question for the same reviews must gain just as much as ours.

# %%
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

X_few, y_few = X[:500].toarray(), y[:500]
asked = [
    (node, rows) for node, rows in VarianceTree().fit(X_few, y_few).route(X_few) if node.children
]
agreed = 0
for node, rows in asked:
    theirs = DecisionTreeRegressor(max_depth=1, random_state=0).fit(X_few[rows], y_few[rows])
    their_gain = gain(y_few[rows], theirs.apply(X_few[rows]) == 1)
    if np.isclose(their_gain, node.gain * y_few.var() * len(y_few)):
        agreed += 1
check(
    agreed == len(asked),
    f"The gains agree at all {len(asked):,} questions.",
    f"Its gain is that of scikit-learn's best question at only {agreed:,} of {len(asked):,} nodes.",
)

# %% [markdown]
# ## How much should be pruned?
#
# We choose the threshold by validation soft RMSE, the error that the tree is built to lower.

# %%
GAINS = [1e-4, 3e-4, 6e-4, 1e-3, 1.5e-3, 2e-3, 3e-3, 1e-2, 3e-2]


def best_pruning(tree: VarianceTree, features: Features) -> Sweep:
    trials = (features.trial(tree.pruned(min_gain)) for min_gain in GAINS)
    return best_of(trials, features, ["min_gain"], by="soft RMSE")


pruned = best_pruning(full, features)
title, label = "How hard should the tree be pruned?", "threshold, as a share of all squared error"
study.figure("pruning", plots.sweep(pruned, "min_gain", title, study.baseline, xlabel=label))

# %% [markdown]
# ## What does the tree ask?
#
# Start at the top, and go right for yes. The words are lemmas, so "return" stands for "returned"
# too. If the pruned tree is too large for the page, its weakest branches are merged further for
# this picture.

# %%
drawn = VarianceTree(pruned.best["min_gain"], max_leaves=18).fit(X, y)
study.figure("tree", plots.tree(drawn, names, study.scale, "What does the pruned tree ask?"))
say(
    f"At the best threshold, {pruned.best['min_gain']:g}, the tree has {len(pruned.model.root_.leaves())}",
    f"leaves. The picture has {len(drawn.root_.leaves())}.",
)

# %% [markdown]
# ## Does happiness lead? Does length help?
#
# We add up the gains of each feature's questions in the pruned tree.

# %%
gains = pd.Series({node: node.gain for node in pruned.model.root_.questions()}, dtype=float)
shares = (gains / gains.sum()).groupby(lambda node: names[node.feature]).agg(["size", "sum"])
shares.columns = ["questions", "share of the tree's gain"]
show(shares.nlargest(8, "share of the tree's gain").rename_axis("feature"), ".1%")

# %% [markdown]
# A feature can be asked about and still add nothing, if others could take its place. The direct
# test is to take it away, and grow and prune the tree again.

# %%
from sklearn.preprocessing import FunctionTransformer

validation = study.scorer(study.validation)


def without(name: str) -> Sweep:
    kept = [column for column, other in enumerate(names) if other != name]
    fewer = features.then(FunctionTransformer(lambda X: X[:, kept]))
    return best_pruning(VarianceTree(min(GAINS)).fit(fewer.train, y), fewer)


trees = {f"without {name.lower()}": without(name).predictions for name in (HAPPINESS, LENGTH)}
show(validation.changes(trees, pruned.predictions).add_prefix("change in "))

# %% [markdown] tags=["default-data"]
# Happiness earns most of the gain, yet the tree loses only a little without it, because words can
# stand in for it. The first word that matters is "return": even a happy review that says it is far
# below the other happy ones. Length is asked about, but the tree does as well without it.

# %% [markdown]
# ## Does it learn opinions, or product names?
#
# If everyone loves one product, its name predicts a high rating. A tree cannot tell that from an
# opinion, and the name is useless for any other product.
#
# To see this on any data, we **plant** it. We deal real reviews among made-up products, so that some
# products get better ratings than others, and add the product's name to a random half of the reviews.


# %%
def with_names(rows: pd.DataFrame, products: int) -> pd.DataFrame:
    """The reviews, dealt among so many products. `brand1` is the least liked."""
    random = np.random.default_rng(0)
    liking = rows["rating"] + random.normal(0, rows["rating"].std() / 2, len(rows))
    product = np.ceil(liking.rank(pct=True) * products).astype(int)
    mention = (" brand" + product.astype(str)).where(random.random(len(rows)) < 0.5, "")
    return rows.assign(document=rows["document"] + mention)


# %%
from sklearn.pipeline import Pipeline, make_pipeline


def small_tree(rows: pd.DataFrame, leaves: int) -> Pipeline:
    model = make_pipeline(Cleaner(FULL), TreeFeatures(300), VarianceTree(5e-4, leaves))
    return model.fit(rows["document"], rows["step"])


some = sample(study.train, 3000)
narrow = small_tree(with_names(some, products=4), leaves=10)
terms = list(narrow[1].vocabulary_)
planted = {f"brand{number}" for number in range(1, 5)}
title = "Planted: what does a tree learn from only four products?"
study.figure("planted_names", plots.tree(narrow[-1], terms, study.scale, title, marked=planted))

# %% [markdown]
# Any question about a name is orange. The cure to try is variety: among a thousand products, a name
# is seldom frequent enough to ask about. We train a second tree on the same reviews, dealt that
# way. Each tree is scored on the validation reviews twice: with the names of its own products
# planted, as a random split would have it, and with none, as for products that it has never seen.

# %%
varied = small_tree(with_names(some, products=1000), leaves=10)
guesses = {
    f"{products:,} products: scored on {kind}": predict(model, rows["document"], study.scale)
    for products, model in [(4, narrow), (1000, varied)]
    for kind, rows in [
        ("the same", with_names(study.validation, products)),
        ("new ones", study.validation),
    ]
}
title = "Planted: do names flatter a tree?"
study.figure("planted_scores", plots.intervals(validation.table(guesses), title))

# %%
same, new = list(guesses.values())[:2]
change = validation.differences(new, same)["soft RMSE"]
say(
    f"On new products, the soft RMSE of the tree that knew only four changes by {change}.",
    meaning(
        change,
        worse="Its first score was a promise that it could not keep. That is why our split keeps"
        " each product on one side, wherever the data allows.",
        better="Here the names misled it even on the products that it knew.",
        unclear="Here the names add too little to the other words for the tree to lean on them.",
    ),
)

# %% [markdown] tags=["section-if:has_products"]
# ## Does that happen with real names?
#
# We train a tree on a narrow set of real products: those of the most-reviewed release year if the
# data gives one, and otherwise the five most-reviewed. A word *belongs to a product* if over 60% of
# the reviews that use it are of that product, and that is at least twice the product's share of all
# of them.

# %%
known = study.known.dropna(subset="product")
has_years = "release_year" in known and known["release_year"].notna().any()
group, most = ("release_year", 1) if has_years else ("product", 5)
busiest = (study.reviews if has_years else known)[group].value_counts().index[:most]
rows = sample(known[known[group].isin(busiest)], TREE_LIMIT)
real = small_tree(rows, leaves=30)
counts, terms = real[:-1].transform(rows["document"]), list(real[1].vocabulary_)

# %%
usual, found = rows["product"].value_counts(normalize=True), {}
for feature in sorted({node.feature for node in real[-1].root_.questions()}):
    users = rows[counts[:, feature].toarray().ravel() > 0]
    shares = users["product"].value_counts(normalize=True)
    if len(shares) and shares.max() > max(0.6, 2 * usual[shares.idxmax()]):
        found[terms[feature]] = users["rating"].mean()
say(f"Words in this tree that belong to a product: {listed(found, quoted=True)}.")

# %% tags=["if:found"]
means = pd.Series(found, dtype=float).nlargest(8).rename("those that say “{}”".format)
means[f"all {len(rows):,} reviews"] = rows["rating"].mean()
title = "Which product names does the tree take for opinions?"
figure, [axes] = plots.canvas(title, height=1.2 + 0.36 * len(means))
axes.bar_label(plots.bars(axes, means, "mean rating", letters=40), fmt="%.1f", padding=3)
study.figure("product_names", figure)

# %% [markdown] tags=["default-data"]
# Clothing reviews seldom name the product, so there are no names to learn. Film reviews are
# different. This figure is **recorded**, from what the same cells find in Metacritic users' reviews of the
# films of 2012, rated 0 to 10 (`data/README.md` gives the source). The tree learned titles and
# directors, and takes a review that names Nolan or Tarantino for praise.
#
# ![The mean rating of reviews that name a film or its director](../figures/metacritic/05_product_names.png)

# %% [markdown]
# ## Do scikit-learn's classification trees do better?
#
# These treat ratings as unordered, and measure a group's mix by *Gini impurity*, the chance that
# two of its reviews differ in rating, or by *entropy*, the log loss of guessing from its histogram.
# The *best* splitter tries every threshold of each feature, and the *random* one tries one. Instead
# of pruning, we limit the depth.

# %%
DENSE = FunctionTransformer(lambda X: X.toarray(order="F"))  # Faster, with so few columns.
dense, DEPTHS = features.then(DENSE), [2, 4, 6, 9]
grid = {"criterion": ["gini", "entropy"], "splitter": ["best", "random"], "max_depth": DEPTHS}
classic = sweep(DecisionTreeClassifier(random_state=0), dense, by="accuracy", **grid)
kinds = classic.table["criterion"] + ", " + classic.table["splitter"]
title = "Which criterion, splitter and depth suit a classification tree?"
figure = plots.sweep(classic, "max_depth", title, study.baseline, kinds, "depth", ["accuracy"])
study.figure("classification_trees", figure)

# %% [markdown] tags=["default-data"]
# At its best depth, each kind comes within a point of the others. Random thresholds need a deeper
# tree to get there.

# %% [markdown]
# Here is the chosen kind of tree again, with its accuracy on its own training reviews. Where the train
# line climbs above the validation line, the gap is *over-fitting*.

# %%
from sklearn.base import clone

curve = []
for depth in [*DEPTHS, 14]:
    model = clone(classic.model).set_params(max_depth=depth).fit(dense.train, y)
    curve.append((depth, "train", model.score(dense.train, y)))
    curve.append((depth, "validation", model.score(dense.validation, study.validation["step"])))
curve = pd.DataFrame(curve, columns=["depth", "rows", "accuracy"])
title = "When does depth stop helping?"
study.figure("overfitting", plots.lines(curve, ["depth"], "accuracy", "rows", title))

# %% [markdown]
# ## What does a forest add?
#
# A *random forest* grows many deep trees, each on its own draw of the reviews and with a random
# twentieth of the features to choose from at each question. Each over-fits in its own way, so their
# average is steadier than any one. We give it up to 600 words, and add trees to it in stages.

# %%
from copy import copy

from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier


LIMIT = 100_000 // len(study.scale)  # Boosting grows a tree for each rating in each round.
wide = study.features(Cleaner(FULL), TreeFeatures(600), DENSE, limit=LIMIT)
growing = RandomForestClassifier(
    max_features=0.05, max_samples=0.6, warm_start=True, random_state=0
)


def grown_to(trees: int) -> Trial:
    growing.set_params(n_estimators=trees).fit(wide.train, wide.train_steps)
    return wide.trial(copy(growing))


forest = best_of(map(grown_to, [1, 3, 10, 25, 50]), wide, ["n_estimators"], by="soft RMSE")
title = "How many trees does a forest need?"
study.figure("forest", plots.sweep(forest, "n_estimators", title, study.baseline, xlabel="trees"))

# %% [markdown] tags=["default-data"]
# One such tree is worse than ignoring the text. Ten of them already have a lower soft RMSE than our
# pruned tree, and after that each doubling buys less.

# %% [markdown]
# ## And boosting?
#
# *Gradient boosting* adds small trees in rounds, each fitted to the errors left by those before it.
# Ours are three questions deep. The result is a sum of many small effects, as a linear model is, so we
# give it what that likes: lightly cleaned words and bigrams. We train for 200 rounds, and keep as many
# as give the lowest validation log loss.

# %%
pairs = study.features(Cleaner(), TreeFeatures(5000, longest=2), limit=LIMIT)
booster = GradientBoostingClassifier(
    n_estimators=200, learning_rate=0.25, max_features=0.03, min_samples_leaf=10, random_state=0
).fit(pairs.train, pairs.train_steps)

# %%
stages = (
    Trial(
        clone(booster).set_params(n_estimators=n),
        from_probabilities(p, booster.classes_, study.scale),
    )
    for n, p in enumerate(booster.staged_predict_proba(pairs.validation), start=1)
    if n in (1, 3, 10, 25, 50, 100, 200)
)
boosted = best_of(stages, pairs, ["n_estimators"])
title, shown = "How many rounds of boosting?", ["accuracy", "log loss"]
figure = plots.sweep(boosted, "n_estimators", title, study.baseline, xlabel="rounds", metrics=shown)
study.figure("boosting", figure)

# %% [markdown] tags=["default-data"]
# Each round corrects a little, so accuracy hardly moves in the first few. At 200 rounds it is still
# gaining.

# %% [markdown]
# Nobody can read hundreds of trees, but we can ask what they rely on. *Permutation importance*
# shuffles some features among the validation reviews, and measures the damage. We shuffle happiness,
# then length, and then more and more terms, beginning with those that the trees used most.

# %%
from scipy.sparse import diags


order = np.random.default_rng(0).permutation(len(study.validation))


def error_after_shuffling(chosen: list[str]) -> float:
    is_chosen = diags(np.isin(pairs.terms, chosen).astype(float))
    X = pairs.validation + (pairs.validation[order] - pairs.validation) @ is_chosen
    return metrics.soft_rmse(validation.truth, predict(booster, X, study.scale))


# %%
use = pd.Series(booster.feature_importances_, pairs.terms).drop([HAPPINESS, LENGTH])
used = list(use.sort_values(ascending=False, kind="stable").index)
groups = {"happiness": [HAPPINESS], "length": [LENGTH], f"the top term, “{used[0]}”": used[:1]}
groups |= {f"the top {n} terms": used[:n] for n in (10, 100) if n < len(used)}
groups[f"all {len(used):,} terms"] = used
damage = pd.Series(groups).map(error_after_shuffling) - error_after_shuffling([])
figure, [axes] = plots.canvas("What does boosting rely on?")
axes.bar_label(
    plots.bars(axes, damage, "rise in soft RMSE when shuffled", letters=40), fmt="%.3f", padding=3
)
study.figure("importance", figure)

# %% [markdown] tags=["default-data"]
# No one term matters much, and happiness matters more than any of them. But together the terms are
# worth several times as much as happiness. The evidence is spread thinly over hundreds of them.

# %% [markdown]
# ## Do trees beat a linear model?
#
# The reference, called "Linear model" from here on, is logistic regression on the TF-IDF of words
# and bigrams, trained on the same reviews as the forest and the boosting.

# %%
recorded = {
    "Variance tree": study.record("Variance tree", pruned, TREE_LIMIT),
    "Classification tree": study.record("Classification tree", classic, TREE_LIMIT),
    "Random forest": study.record("Random forest", forest, LIMIT),
    "Gradient boosting": study.record("Gradient boosting", boosted, LIMIT),
}
everyone = {
    BASELINE: study.baseline.predictions,
    **recorded,
    "Linear model": study.linear(LIMIT).predictions,
}
title = "How do trees compare with a linear model on the validation reviews?"
study.figure("comparison", plots.intervals(validation.table(everyone), title, BASELINE))

# %%
change = validation.differences(recorded["Gradient boosting"], everyone["Linear model"])[
    "soft RMSE"
]
say(
    f"Going from the linear model to boosting changes soft RMSE by {change}.",
    meaning(
        change,
        better="So the trees find something here that the linear model misses.",
        worse="So the trees that we grew fall short of simply giving each term a weight.",
        unclear="So all those trees cannot be told apart from simply giving each term a weight.",
    ),
)
if len(study.train) > LIMIT:
    say(f"Both learned from a sample of {LIMIT:,} reviews.")

# %% [markdown] tags=["default-data"]
# One tree loses badly to the linear model, and the forest wins back only part of the gap. Evidence
# in text is spread thinly, and a path through a tree consults a handful of words. Boosting, which adds
# up many small trees, comes closest. It had help: bigrams, which the forest lacks, and happiness,
# which the linear model lacks.

# %% [markdown]
# ## What this does not show
#
# A tree is unstable: a slightly different sample can change an early question, and everything below
# it. Read the picture as one good set of questions, not the only one. Permutation importance
# understates features that have stand-ins, such as "love" beside happiness. And of the forest's and
# the boosting's settings we chose only the number of trees. More of them, or more tuning, might buy a
# little. Planted names show what can happen, not how often it does.
# [Notebook 06](06_neural_networks.ipynb) tries another way past the linear model.
#
# ## Exercises
#
# 1. Change `best_question` so that each answer must keep at least 20 reviews. The check against
#    scikit-learn will now say that yours differs. How good is the tree now without any pruning?
# 2. In `with_names`, mention the name in one review of ten. Does the tree still ask about it? With how
#    many products does it stop?
# 3. Give boosting a `learning_rate` of 0.1, and then of 1. How many rounds does each want?
#
# ## References
#
# - The scikit-learn user guide, "Ensemble methods", on why averaging and boosting help, and on Leo
#   Breiman's random forests.
# - The scikit-learn user guide, "Permutation feature importance", which also tells how related
#   features mislead it.
