# %% [markdown]
# # Can the text tell how helpful a review will be?
#
# Many sites let readers vote a review helpful. A new review has no votes yet, so a shop that wants
# to show the best ones first has only the text to go on. We fit a linear regression to the text,
# and hold it against two guesses that need no reading: a constant, and the review's length.

# %%
import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from reviewkit import plots
from reviewkit.display import say, show
from reviewkit.evaluation.helpfulness import helpfulness_target, rmse
from reviewkit.evaluation.records import save_helpfulness
from reviewkit.evaluation.wording import listed
from reviewkit.study import Study
from reviewkit.text.bag_of_words import BagOfWords
from reviewkit.text.cleaning import Cleaner

study = Study("08")

# %% [markdown]
# ## What can be predicted here?
#
# Where the data has both the helpful votes and the total, we predict the *helpful share*, from 0 to
# 100%. A review without votes has an unknown share, not a share of 0. And one vote out of one says
# little, so we use the reviews with five or more votes, if there are enough of them.
#
# Where the data counts only the helpful votes, there is no share to compute, and we predict the
# count.

# %%
target = helpfulness_target(study.reviews)
if target:
    train, held_out, known = map(target.labelled, [study.train, study.validation, study.known])
    say(
        f"Here we predict the {target.name} of {target.reviews}:",
        f"{len(train):,} to train on and {len(held_out):,} to validate on.",
    )
else:
    say(
        "This data has no votes, or too few to learn from, so the steps below have nothing to show."
    )

# %%
if target:
    values = train["helpfulness"]
    study.figure("spread", plots.histogram(values, target.label, "How is helpfulness spread?"))
    say(
        f"The mean is {values.mean():.1f} and the median is {values.median():.1f}.",
        f"{(values == 0).mean():.0%} of these reviews have no helpful vote.",
    )

# %% [markdown]
# ## Three models
#
# 1. **Constant** predicts the training mean for every review.
# 2. **Length** fits a line to the logarithm of the number of words.
# 3. **Text** is a linear regression on the TF-IDF of the words, as in
#    [notebook 02](02_bag_of_words.ipynb). TF-IDF scales every review to the same size, so this
#    model gets the length as one more column.
#
# With a weight for every word, plain least squares would fit noise. *Ridge regression* adds a
# penalty $\alpha$ on the weights $w$:
#
# $$\text{minimise} \quad \sum_i (y_i - x_i \cdot w - b)^2 + \alpha \|w\|^2$$


# %%
def log_length(documents: list[list[str]]) -> np.ndarray:
    return np.log1p([[sum(token[0].isalnum() for token in tokens)] for tokens in documents])


words = make_pipeline(BagOfWords(size=None, min_count=2), TfidfTransformer(sublinear_tf=True))
features = make_pipeline(Cleaner(), make_union(words, FunctionTransformer(log_length)))

# %% [markdown]
# A line can leave the possible range, so predictions are clipped to it. We choose $\alpha$ by the
# root mean squared error (RMSE) on the validation reviews.

# %%
if target:
    X, X_held_out = (
        features.fit_transform(train["document"]),
        features.transform(held_out["document"]),
    )
    errors = {}
    for alpha in [0.3, 1, 3, 10, 30, 100, 300]:
        predicted = Ridge(alpha).fit(X, train["helpfulness"]).predict(X_held_out)
        errors[alpha] = rmse(held_out["helpfulness"], predicted.clip(0, target.highest))
    alpha = min(errors, key=errors.get)
    show(pd.DataFrame({f"α = {a:g}": [e] for a, e in errors.items()}, ["RMSE"]))
    say(f"The error is lowest at α = {alpha:g}.")

# %% [markdown]
# ## Does reading help?
#
# Besides RMSE we give two correlations between prediction and truth. *Pearson* asks whether they
# lie on a line. *Spearman* asks only whether the reviews come out in the right order, which is what
# a shop needs. A constant has neither.


# %%
def predictions(model: Pipeline, fit_on: pd.DataFrame, rows: pd.DataFrame) -> np.ndarray:
    model.fit(fit_on["document"], fit_on["helpfulness"])
    return model.predict(rows["document"]).clip(0, target.highest)


if target:
    models = {
        "Constant": make_pipeline(DummyRegressor()),
        "Length": make_pipeline(Cleaner(), FunctionTransformer(log_length), LinearRegression()),
        "Text": make_pipeline(features, Ridge(alpha)),
    }
    predicted = {name: predictions(model, train, held_out) for name, model in models.items()}
    validation = study.scorer(held_out, "helpfulness", target.metrics)
    show(validation.table(predicted))

# %%
if target:
    say(validation.compare(predicted, "Text", "Constant"))
    say(validation.compare(predicted, "Text", "Length"))

# %% [markdown]
# To see what a prediction is worth, we sort the validation reviews by it into ten equal groups. The
# dots show whether it is right on average. The bars show how little an average says about one
# review.

# %%
if target:
    title = "Do reviews that are predicted to be more helpful turn out so?"
    figure = plots.predicted_against_true(validation.truth, predicted["Text"], target.label, title)
    study.figure("predicted", figure)

# %% [markdown] tags=["default-data"]
# The text tells us something that length does not, but not much: it removes only a few percent of
# the constant's error. Most reviews get a vote or none and a few get dozens, and the text does not
# say which. This data has no vote totals. To see the share predicted, run
# `make DATA=amazon-instruments`.

# %% [markdown]
# ## Which words go with helpful reviews?

# %%
if target:
    dictionary = features[-1].named_transformers["pipeline"][0].vocabulary_
    weights = pd.Series(models["Text"][-1].coef_[:-1], index=list(dictionary))
    weights = weights[weights.index.str.isalpha()]
    say(listed(weights.nlargest(12).index, quoted=True) + ".", lead="Highest weights:")
    say(listed(weights.nsmallest(12).index, quoted=True) + ".", lead="Lowest weights:")
    gains = validation.differences(predicted["Text"], predicted["Length"])
    if all(gain.verdict != "better" for gain in gains.values()):
        say("The words do no better than length alone here, so take these lists as noise.")

# %% [markdown]
# Last, each model is refitted on train and validation, and its predictions for the test rows are
# recorded for [the report](09_evaluation_report.ipynb).

# %%
if target:
    for name, model in models.items():
        save_helpfulness(study.folder, name, predictions(model, known, target.labelled(study.test)))

# %% [markdown]
# ## What this does not show
#
# Votes measure more than the writing. A review that was posted early, or on a popular product, is
# seen more and collects more of them, so a word's weight may only mark such a product. Readers also
# vote for opinions that they share. A share of a few votes is partly chance, which no model can
# predict, and we have not measured how much. Finally, reviews that drew votes may not be like those
# that drew none.
