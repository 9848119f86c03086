# %% [markdown]
# # Can we write an article's headline?
#
# Journalists put the news first, so an article's opening words are already a fair headline. We try
# to beat them on mobile-tech articles in two ways: by choosing the best of the article's own
# clauses, and by teaching a small T5 network to write new words. `reviewkit brands --headlines`
# does the first, and `--writer google-t5/t5-small` the second.

# %%
import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from reviewkit import plots, predictor
from reviewkit.evaluation import Metric, Scorer, rouge_l
from reviewkit.findings.brands import headlines, language, sources
from reviewkit.findings.brands.cleaning import words
from reviewkit.predictor.encoder import checkpoints, hub
from reviewkit.study import say, show, show_figure

# %%
test = headlines.headlined().query("split == 'test' and mobile == 1")
is_english = test["text"].map(language.language) == language.ENGLISH
english, others = test[is_english], test[~is_english]

# %% [markdown]
# ## How is a headline scored?
#
# *ROUGE-L* (Lin 2004) finds the longest sequence of words that our headline shares, in order, with
# the editor's. If it has $L$ words, and the two headlines have $m$ and $n$, the score is
# $2L / (m + n)$.

# %%
editor, ours = "Nokia launches a cheap phone", "Nokia to sell a phone"
say(f"“{ours}” shares 3 words with “{editor}”, so it scores {rouge_l(words(editor), words(ours))}.")

# %% [markdown]
# ROUGE-L gives nothing for "sell" in place of "launches". *Embedding similarity* does: it is the
# cosine of the two headlines' vectors, from the multilingual encoder.

# %%
encoder = checkpoints.frozen_network(hub.MULTILINGUAL)
METRICS = [
    Metric("ROUGE-L", lambda _, scores: scores[:, 0].mean(), True),
    Metric("embedding similarity", lambda _, scores: scores[:, 1].mean(), True),
]


def scored(articles: pd.DataFrame, written: pd.Series) -> np.ndarray:
    """A row of the two scores for each article."""
    rouge = list(map(rouge_l, articles["headline"].map(words), written.map(words)))
    theirs, ours = (normalize(encoder.vectors([*each])) for each in (articles["headline"], written))
    return np.c_[rouge, (theirs * ours).sum(axis=1)]


# %% [markdown]
# ## The leak
#
# Many articles were saved with their headline as the first line. The opening words then "write" it
# by copying. So we take out of every article any line that is nearly its headline, and any run of
# words that is exactly it. Here is what the baseline would have scored otherwise, on the English
# test articles. Brackets hold 95% intervals.


# %%
def opening_words(texts: pd.Series) -> pd.Series:
    return texts.str.split().str[: headlines.USUAL_WORDS].str.join(" ")


# %%
scorer, whole = Scorer(english.index, None, METRICS), sources.articles().loc[english.index]
forms = {"headline left in": whole, "headline taken out": english}
show(
    scorer.table({name: scored(rows, opening_words(rows["text"])) for name, rows in forms.items()})
)
repeats = english["text"].str.len() < whole["text"].str.len()
say(f"{repeats.sum()} of these {len(english)} articles repeated their headline.")

# %% [markdown]
# ## Two better ways?
#
# The **best clauses** are the article's own. Logistic regression learns each word's chance of being
# in the headline, from the word itself, its place, its shape and how often the article repeats it.
# We then take the run of whole clauses with the best expected score.
#
# A cut can reverse the news: "The phone will get the update" may go on "but not this year". So a
# sentence that holds a denial or a condition is taken whole or not at all, and one that the next
# sentence denies is passed over.
#
# **T5** (Raffel et al. 2020) is a pretrained network that turns one text into another. With the
# extra `transformer`, we fine-tune the small one for two passes over the English training
# articles. If its headline gains or loses a denial, the best clauses take its place.

# %%
BASELINE, CLAUSES, T5 = "Opening words", "Best clauses", "Fine-tuned T5"
methods = {BASELINE: opening_words, CLAUSES: headlines.headlines}
if predictor.extra.is_installed():
    predictor.use_every_core()
    methods[T5] = lambda texts: headlines.headlines(texts, writer="google-t5/t5-small")

# %% [markdown]
# Here they are on two articles that we made up.

# %%
launch = (
    "After months of rumours and leaked photographs, the wait is finally over. Nokia has launched the"
    " Z9 smartphone in India with a 6000mAh battery and a 64MP camera. The Nokia Z9 costs Rs 14,999,"
    " and goes on sale next week. It comes in blue and grey."
)
denial = (
    "Samsung will bring Android 12 and its new camera app to the Galaxy S21 this month, but not to"
    " the Galaxy S9. Owners of the older phone had hoped for one more update. The company says that"
    " its processor is too slow."
)
articles = pd.Series({"a launch": launch, "a denial": denial})
show(pd.DataFrame({name: write(articles) for name, write in methods.items()}).T)

# %% [markdown]
# ## Do they beat the opening words?

# %%
written = {name: write(english["text"]) for name, write in methods.items()}
scores = {name: scored(english, each) for name, each in written.items()}
title = f"How close are the headlines to the editors', on {len(english)} English test articles?"
show_figure(plots.intervals(scorer.table(scores), title, BASELINE))
lengths = [each.map(words).map(len).mean() for each in written.values()]
show(scorer.table(scores).assign(words=lengths), {"words": ".0f"})

# %%
say(scorer.compare(scores, CLAUSES, BASELINE))
say(scorer.compare(scores, T5, CLAUSES) if T5 in scores else "T5 needs the extra `transformer`.")

# %% [markdown]
# This T5 cannot read Devanagari, so Hindi and Hinglish articles always get the best clauses.

# %%
scorer = Scorer(others.index, None, METRICS)
scores = {name: scored(others, methods[name](others["text"])) for name in [BASELINE, CLAUSES]}
show(scorer.table(scores).rename_axis(f"{len(others)} other test articles"))
say(scorer.compare(scores, CLAUSES, BASELINE))

# %% [markdown]
# ## What this does not show
#
# Neither score checks that a headline is true. Denials are found from a list of words, which can
# miss one, and T5 can invent a price or a model's name. So read a headline before you print it.
# Each article has one editor's headline, and a good one in other words scores low. Several sites
# often report one launch, so a test article's news may be in the training articles, in other words.
