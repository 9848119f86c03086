# %% [markdown]
# # What does the model make of your review?
#
# Type a review, and watch the stars and their reasons change. `make demo` opens this notebook in
# JupyterLab; then choose **Run > Run All Cells**. It uses the model that `make` saved, or trains
# one. `make demo MODEL=<file>` shows a model of your own.

# %%
from IPython.display import HTML, display

from reviewkit.study import Study
from reviewkit.tools.demo.card import card
from reviewkit.tools.demo.panel import panel
from reviewkit.tools.demo.voices import saved_model, voices

study = Study("10")
model = saved_model(study)
models = voices(study, model)

# %% [markdown]
# ## A worked example
#
# The stars are the likeliest rating, and the bar shares out the probability among all of them. Each
# word is coloured by its *push*: how far it moves the expected rating.

# %%
EXAMPLES = {
    "Mixed": "Lovely color, but it does not fit well and the fabric feels cheap.",
    "Praise": "Soft, warm and beautifully made. I love it.",
    "Negation": "It is not soft, not flattering and not worth the price.",
    "Contrast": "I used to hate this coat, but now I love it.",
}
display(HTML(card(EXAMPLES["Mixed"], models[model.name](EXAMPLES["Mixed"]))))

# %% [markdown]
# ## Try it
#
# The first model has an encoder, which reads words in order, unless you asked for `FAST=1`. The
# stacked model, Naive Bayes and RMLR only add up words and phrases, so see whether "Contrast" fools
# them. "Held-out review" draws a review that the model has not learned from, and shows its true
# rating. The panel needs a running kernel.

# %% tags=["skip-execution"]
panel(models, EXAMPLES, model.unseen(study.test))

# %% [markdown]
# Helpfulness always comes from the model of notebook 08. Naive Bayes and RMLR have fixed settings
# here, and learn from at most 20,000 reviews. For them and for an encoder, a push is what deleting
# the word would change, and a review of over 150 words is only partly coloured.
#
# For opinions that come without stars, go on to [the appendix](appendix/A1_brand_sentiment.ipynb).
