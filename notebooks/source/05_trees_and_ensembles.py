# %% [markdown]
# # Can a few plain questions predict a rating?
#
# A *decision tree* asks a question about a review, then another that depends on the answer, until
# it is ready to guess. It is the one model here that a person can follow by hand. We grow one from
# scratch, read it, and check whether it learns the wrong thing. Then we give up readability for
# hundreds of trees at once, and ask whether that beats a linear model.

# %%
import time

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, hstack
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from reviewkit import plots
from reviewkit.evaluation import METRICS, Scorer, Sweep, listed, log_loss, predict, sweep
from reviewkit.models.variance_tree import VarianceTree, best_question, prune
from reviewkit.study import BASELINE, Study, say, show, show_source
from reviewkit.text import FULL, HAPPINESS, LENGTH, Cleaner, TreeFeatures, question

study = Study("05")
validation = study.scorer(study.validation)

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
toy = pd.DataFrame({"long": [0, 1, 0, 1], "love": [0, 0, 1, 1]})
root = VarianceTree().fit(toy, [1, 2, 9, 10]).root_
say(
    f"The tree asks: {question(toy.columns[root.feature], root.threshold)} It gains {root.gain * 65:g} of 65."
)

# %% [markdown]
# Squared error is variance times the number of reviews, so we call ours the *variance tree*. To
# *grow* it, ask the best question, and do the same for each of the two groups. The formula needs
# only the reviews that answer yes, so the search never looks at the zeros that fill a bag of words.

# %%
show_source(best_question)

# %% [markdown]
# Our tree may ask about the counts of the 300 most frequent words, the happiness score of
# [notebook 01](01_eda_and_word_clouds.ipynb), and the length. With so few words there is no room
# for "the", so the text is fully cleaned first, and the length counts the words that are left.

# %%
TREE_LIMIT = 40_000
features = study.features(Cleaner(FULL), TreeFeatures(300), limit=TREE_LIMIT)
X, y, names = features.train, features.train_steps, features.terms
started = time.process_time()
unpruned = sweep(VarianceTree(), features, by="soft RMSE")
say(
    f"Grown to the end on {len(y):,} reviews, in {time.process_time() - started:.1f} seconds, the tree",
    f"has {len(unpruned.model.root_.leaves()):,} leaves. Its accuracy is {unpruned.model.score(X, y):.1%}",
    f"on those reviews, and {unpruned.best['accuracy']:.1%} on the validation reviews.",
)

# %% [markdown]
# ## Is it right?
#
# scikit-learn's regression tree uses the same rule. The two part ways wherever two questions tie,
# which is common in small groups. So we compare them question by question: at every node of an
# unpruned tree, scikit-learn's best question for the same reviews must gain just as much as ours.

# %%
X_few, y_few = X[:2000].toarray(), y[:2000]
gaps, same = [], []
for node, rows in VarianceTree().fit(X_few, y_few).route(X_few):
    if node.children:
        theirs = DecisionTreeRegressor(max_depth=1, random_state=0).fit(X_few[rows], y_few[rows])
        gain = theirs.score(X_few[rows], y_few[rows]) * y_few[rows].var() * len(rows)
        gaps.append(abs(gain - node.gain * y_few.var() * len(y_few)))
        same.append(theirs.tree_.feature[0] == node.feature)
assert max(gaps, default=0) < 1e-6
say(
    f"All {len(gaps):,} gains agree. At {sum(same):,} nodes so does the feature; the rest are ties."
)

# %% [markdown]
# ## How much should be pruned?
#
# A full tree learns its training reviews by heart. To *prune* it, we merge two leaves whenever the
# question between them gains less than a threshold, and repeat from the bottom up. A weak question
# survives if a strong one hangs below it. We choose the threshold by validation soft RMSE, the
# error that the tree is built to lower.

# %%
show_source(prune)

# %%
GAINS = [1e-4, 3e-4, 6e-4, 1e-3, 1.5e-3, 2e-3, 3e-3, 1e-2, 3e-2]
pruned = sweep(VarianceTree(), features, by="soft RMSE", min_gain=GAINS)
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
asked = pd.DataFrame(
    [(names[node.feature], node.gain) for node in pruned.model.root_.questions()],
    columns=["feature", "gain"],
)
gains = asked.groupby("feature")["gain"].agg(questions="size", share="sum")
gains = gains.assign(share=gains["share"] / gains["share"].sum()).sort_values(
    "share", ascending=False
)
show(gains[:8].rename(columns={"share": "share of the tree's gain"}), ".1%")
places = {name: f"comes in place {n} of {len(gains)}" for n, name in enumerate(gains.index, 1)}
say(
    *(f"{name.title()} {places.get(name, 'is never asked about')}." for name in (HAPPINESS, LENGTH))
)

# %% [markdown]
# A feature can be asked about and still add nothing, if others could take its place. The direct
# test is to take it away, and grow and prune the tree again.


# %%
def without(name: str) -> Sweep:
    kept = [column for column, other in enumerate(names) if other != name]
    fewer = features.then(FunctionTransformer(lambda X: X[:, kept]))
    return sweep(VarianceTree(), fewer, by="soft RMSE", min_gain=GAINS[2:])


trees = {f"without {name.lower()}": without(name).predictions for name in (HAPPINESS, LENGTH)}
for name in trees:
    say(validation.compare(trees | {"every feature": pruned.predictions}, name, "every feature"))

# %% [markdown] tags=["default-data"]
# Happiness does most of the work, and the first word that matters is "return": whatever a reviewer
# says about a dress, sending it back says more. Length is asked about, but the tree does as well
# without it.

# %% [markdown]
# ## Does it learn opinions, or product names?
#
# If everyone loves one product, its name predicts a high rating. A tree cannot tell that from an
# opinion, and the name is useless for any other product. To provoke this, we train on a *narrow*
# set: the products of the most-reviewed release year if the data gives one, and otherwise the five
# most-reviewed products. Test rows stay out, as everywhere before the report. A word *belongs to a
# product* if over 60% of the reviews that use it are of that product, and that is at least twice
# the product's share of all of them.

# %%
known = study.known
narrow, about = known[:0], ""
if {"product", "release_year"} <= set(known):
    year = study.reviews["release_year"].mode()[0]
    narrow, about = known[known["release_year"].isin([year])], f"the products of {year}"
elif "product" in known:
    top = known["product"].value_counts().index[:5]
    narrow, about = known[known["product"].isin(top)], "the five most-reviewed products"
others = study.validation.drop(narrow.index, errors="ignore")
possible = (
    study.corpus.split.by_product and 50 <= len(narrow) < len(known) / 2 and len(others) >= 30
)
if not possible:
    say("Skipped: this needs a split by product, with a few much-reviewed products among others.")


# %%
def small_tree(rows: pd.DataFrame) -> Pipeline:
    model = make_pipeline(Cleaner(FULL), TreeFeatures(300), VarianceTree(5e-4, max_leaves=30))
    return model.fit(rows["document"], rows["step"])


def product_words(model: Pipeline, rows: pd.DataFrame) -> dict[str, tuple[str, float]]:
    """The tree's words that belong to a product: with the product, and its share of their uses."""
    counts, terms = model[:-1].transform(rows["document"]), list(model[1].vocabulary_)
    usual, found = rows["product"].value_counts(normalize=True), {}
    for column in {node.feature for node in model[-1].root_.questions()}:
        shares = rows["product"][counts[:, column].toarray().ravel() > 0].value_counts(
            normalize=True
        )
        if len(shares) and shares.max() > max(0.6, 2 * usual[shares.idxmax()]):
            found[terms[column]] = shares.idxmax(), shares.max()
    return dict(sorted(found.items()))


# %%
if possible:
    model = small_tree(narrow)
    found = product_words(model, narrow)
    title = f"What does a tree learn from {len(narrow):,} reviews of {about}?"
    terms = list(model[1].vocabulary_)
    study.figure("product_names", plots.tree(model[-1], terms, study.scale, title, marked=found))
    say(f"Words in this tree that belong to a product, in orange: {listed(found, quoted=True)}.")
    if found:
        show(pd.DataFrame.from_dict(found, "index", columns=["product", "share"]))

# %% [markdown]
# The cure to try is variety: among many products, a name is seldom frequent enough to ask about. We
# train a second tree on as many reviews, drawn at random from all the products. Both are scored on
# a fifth of the narrow set, held out for the purpose (*seen* products), and on the validation
# reviews of other products (*unseen*). A tree that leans on names looks better on the first than it
# deserves.

# %%
if possible:
    seen = narrow.sample(frac=0.2, random_state=0)
    sets = {"narrow": narrow.drop(seen.index)}
    pool = known.drop(seen.index.union(others.index))
    sets["random sample"] = pool.sample(min(len(pool), len(sets["narrow"])), random_state=0)
    models = {name: small_tree(rows) for name, rows in sets.items()}

# %%
if possible:
    groups = {
        "seen products": (seen, Scorer(seen["rating"])),
        "unseen products": (others, study.scorer(others)),
    }
    changes = {}
    for group, (rows, scorer) in groups.items():
        guesses = {name: predict(m, rows["document"], study.scale) for name, m in models.items()}
        changes[group] = scorer.differences(guesses["random sample"], guesses["narrow"])
        show(scorer.table(guesses).rename_axis(group))
    title = "What does a random sample gain over the narrow set?"
    study.figure("product_variety", plots.intervals(pd.DataFrame(changes).T, title))

# %%
if possible:
    cured = product_words(models["random sample"], sets["random sample"])
    say(
        f"Words in the random sample's tree that belong to a product: {listed(cured, quoted=True)}."
    )

# %% [markdown] tags=["default-data"]
# Clothing reviews seldom name the product, so this tree has no names to learn, though variety still
# helps it. Film reviews are different. The two figures below are **recorded**, from this same
# notebook run on Metacritic users' reviews of films (`data/README.md` gives the source).
#
# ![A tree trained on films of 2012](../figures/metacritic/05_product_names.png)
#
# Trained on the films of 2012, the tree learns titles and directors: a review that names Nolan or
# Tarantino is taken for praise. The names flatter it. On the films that it has seen, it beats the
# tree from a random sample in soft RMSE. On other years' films that lead is gone. So variety buys a
# score that can be believed, more than a better one.
#
# ![What a random sample gains on films](../figures/metacritic/05_product_variety.png)

# %% [markdown]
# ## Do scikit-learn's classification trees do better?
#
# These treat ratings as unordered, and measure a group's mix by *Gini impurity*, the chance that
# two of its reviews differ in rating, or by *entropy*, the log loss of guessing from its histogram.
# The *best* splitter tries every threshold of each feature, and the *random* one tries one. Instead
# of pruning, we limit the depth.

# %%
DEPTHS = [2, 4, 6, 9, 14, 25, 60]
grid = {"criterion": ["gini", "entropy"], "splitter": ["best", "random"], "max_depth": DEPTHS}
classic = sweep(DecisionTreeClassifier(random_state=0), features, by="accuracy", **grid)
kinds = classic.table["criterion"] + ", " + classic.table["splitter"]
title = "Which criterion, splitter and depth suit a classification tree?"
figure = plots.sweep(classic, "max_depth", title, study.baseline, kinds, "depth", ["accuracy"])
study.figure("classification_trees", figure)

# %% [markdown]
# Here is the chosen kind of tree again, with its accuracy on its own training reviews. The gap
# between the two lines is *over-fitting*.

# %%
curve = []
for depth in DEPTHS:
    model = DecisionTreeClassifier(**classic.model.get_params() | {"max_depth": depth}).fit(X, y)
    curve.append((depth, "train", model.score(X, y)))
    curve.append((depth, "validation", model.score(features.validation, study.validation["step"])))
curve = pd.DataFrame(curve, columns=["depth", "rows", "accuracy"])
study.figure(
    "overfitting",
    plots.lines(curve, ["depth"], "accuracy", "rows", "When does depth stop helping?"),
)

# %% [markdown]
# ## What does a forest add?
#
# A *random forest* grows many deep trees, each on its own draw of the reviews and with a random
# choice of features at each question. Each over-fits in its own way, so their average is steadier
# than any one. We give it up to 2,000 words. The matrix stays sparse.

# %%
LIMIT = 100_000 // len(study.scale)  # Boosting grows a tree for each rating in each round.
wide = study.features(Cleaner(FULL), TreeFeatures(2000), limit=LIMIT)
grid = {"max_features": [0.02, 0.1], "min_samples_leaf": [1, 3, 10]}
trial = sweep(
    RandomForestClassifier(25, max_samples=0.6, random_state=0), wide, by="soft RMSE", **grid
)
show(trial.table, {"max_features": ".0%"})

# %% [markdown]
# Those trials had 25 trees each. More trees only cost time, so the best setting gets 100.

# %%
forest = sweep(trial.model, wide, by="soft RMSE", n_estimators=[100])
say(
    f"The forest reaches {forest.best['accuracy']:.1%}, with a soft RMSE of {forest.best['soft RMSE']:.3f}."
)

# %% [markdown]
# ## And boosting?
#
# *Gradient boosting* adds small trees in rounds, each fitted to the errors left by those before it.
# It is a sum of many small effects, as a linear model is, so we give it what that likes: lightly
# cleaned words and bigrams. We add rounds until the validation log loss stops falling, or up to
# 800.

# %%
terms = study.features(Cleaner(), TreeFeatures(5000, longest=2), limit=LIMIT)
BOOSTING = {
    "learning_rate": 0.12,
    "max_features": "sqrt",
    "min_samples_leaf": 10,
    "random_state": 0,
}


def boost(depth: int) -> pd.DataFrame:
    """The validation log loss after every 40 rounds, until it is no longer the lowest."""
    model, losses = GradientBoostingClassifier(max_depth=depth, warm_start=True, **BOOSTING), {}
    for rounds in [10, *range(40, 801, 40)]:
        model.set_params(n_estimators=rounds).fit(terms.train, terms.train_steps)
        losses[rounds] = log_loss(validation.truth, predict(model, terms.validation, study.scale))
        if losses[rounds] > min(losses.values()):
            break
    return pd.DataFrame(
        {"depth": depth, "rounds": losses.keys(), "validation log loss": losses.values()}
    )


# %%
history = pd.concat(map(boost, [3, 6]), ignore_index=True)
history["trees"] = history["depth"].map("trees of depth {}".format)
best = history.loc[history["validation log loss"].idxmin()]
title, mark = "How many rounds of boosting, and how deep?", (best["rounds"], "chosen")
study.figure(
    "boosting", plots.lines(history, ["rounds"], "validation log loss", "trees", title, mark=mark)
)
grid = {"max_depth": [best["depth"]], "n_estimators": [best["rounds"]]}
boosted = sweep(GradientBoostingClassifier(**BOOSTING), terms, **grid)

# %% [markdown]
# Nobody can read hundreds of trees, but we can ask what they rely on. *Permutation importance*
# shuffles one feature among the validation reviews, and measures the damage. We try happiness,
# length, and the dozen features that the trees used most.


# %%
def shuffled(column: int) -> csr_matrix:
    X = terms.validation.tocsc()
    order = np.random.default_rng(column).permutation(X.shape[0])
    return hstack([X[:, :column], X[:, column][order], X[:, column + 1 :]], format="csr")


used = (
    pd.Series(boosted.model.feature_importances_, terms.terms)
    .nlargest(12)
    .index.union([HAPPINESS, LENGTH])
)
damaged = {
    name: predict(boosted.model, shuffled(terms.terms.index(name)), study.scale) for name in used
}
damage = study.scorer(study.validation, metrics=[METRICS["soft RMSE"]]).changes(
    damaged, boosted.predictions
)
damage = damage.sort_values(
    "soft RMSE", key=lambda column: column.map(lambda change: -change.value)
)
study.figure(
    "importance", plots.intervals(damage, "How much does shuffling each feature hurt boosting?")
)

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
for name in recorded:
    say(validation.compare(everyone, name, "Linear model"))
if len(study.train) > LIMIT:
    say(
        f"The forest, the boosting and the linear model learned from a sample of {LIMIT:,} reviews."
    )

# %% [markdown] tags=["default-data"]
# One tree loses badly to the linear model, and the forest wins back only part of the gap. Evidence
# in text is spread thinly over thousands of words, and a path through a tree consults a handful.
# Boosting, which adds up many small trees, is the only one that draws level. It had help: bigrams,
# which the forest lacks, and happiness, which the linear model lacks.

# %% [markdown]
# ## What this does not show
#
# A tree is unstable: a slightly different sample can change an early question, and everything below
# it. Read the picture as one good set of questions, not the only one. Permutation importance
# understates features that have stand-ins, such as "love" beside happiness. And the forest and the
# boosting were tuned over a few settings only, and more might buy a little.
# [Notebook 06](06_neural_networks.ipynb) tries another way past the linear model.
