# %% [markdown]
# # What do the models make of your review?
#
# Type a review, and watch the stars and their reasons change.

# %% [markdown] tags=["reading-only"]
# `make demo` opens this notebook in your browser, with its code hidden. It uses the model that
# `make` saved, or trains one. `make demo MODEL=<file>` shows a model of your own.

# %%
from IPython.display import HTML, display

from reviewkit.study import Study
from reviewkit.tools.demo.panel import STYLE, Panel, cards
from reviewkit.tools.demo.predictors import predictors, saved_model

study = Study("10")
model = saved_model(study)
models = predictors(study, model)

# %%
EXAMPLES = {
    "Mixed": (
        "Lovely color, but it does not fit well and the fabric feels cheap.",
        "a mild complaint",
    ),
    "Praise": ("Soft, warm and beautifully made. I love it.", "praise"),
    "Negation": ("It is not soft, not flattering and not worth the price.", "a complaint"),
    "Contrast": ("I used to hate this coat, but now I love it.", "praise"),
    "Sarcasm": (
        "Wonderful! One wash, and now it fits my cat perfectly.",
        "a complaint, because it shrank. A model that gives it a high rating is fooled",
    ),
    "No opinion": ("The parcel came on Tuesday.", "neither praise nor a complaint"),
}

# %% tags=["skip-execution"]
Panel(models, model, EXAMPLES, model.unseen(study.test))

# %% [markdown]
# ## How to read it
#
# The first card is the recommended model. The stars are a model's likeliest rating, and the expected
# rating is the average of all ratings, weighted by their chances. The 90% range holds the true rating
# for at least nine reviews in ten. A model *cannot tell* when it knows too few of the words, when
# they hardly change its mind, or when it gives praise and complaint a chance of at least one in four
# each.
#
# A word's colour shows its *push*: how far it moves the expected rating, beside the other words on
# the same card. Point at a word to see the number. A model with an encoder reads words in order, and
# there the push is what deleting the word would change. In a review of over 150 words it colours
# only the start and the end. It skips a long review that the stacked model is sure of, and then the
# two cards agree. The other models add up words and phrases, so see whether "Contrast" fools them.
#
# "A real review" draws one that no model here has learned from. Naive Bayes and RMLR (regularised
# multi-class logistic regression) have fixed settings, and learn from at most 20,000 reviews.

# %% [markdown] tags=["reading-only"]
# ## A worked example
#
# The box above needs a running kernel. Here is what it shows for "Sarcasm".

# %% tags=["reading-only"]
review, _ = EXAMPLES["Sarcasm"]
display(HTML(STYLE + cards(review, {name: rate(review) for name, rate in models.items()})))

# %% [markdown] tags=["reading-only", "default-data"]
# Every model is fooled, the best one too. The words are those of praise. To see the complaint, a
# reader must know that clothes shrink in the wash, and that a cat is smaller than its owner.

# %% [markdown] tags=["reading-only"]
# Helpfulness comes from the model of [notebook 08](08_helpfulness.ipynb). For opinions that come
# without stars, go on to [the appendix](appendix/A1_brand_sentiment.ipynb).
