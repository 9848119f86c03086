# %% [markdown]
# # Can we write an article's headline?
#
# Journalists put the news first, so an article's opening words are already a fair headline. We try
# to beat them on mobile-tech articles, in two ways: by choosing a better run of the article's own
# words, and by teaching a small T5 network to write new ones. `reviewkit brands --headlines` uses
# the first, and `--writer google-t5/t5-small` the second.

# %%
import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from reviewkit import plots, predictor
from reviewkit.evaluation import Metric, Scorer, rouge_l
from reviewkit.findings.brands import ENGLISH, languages, opening_words, splits, trained, words
from reviewkit.study import say, show, show_figure, show_source
from reviewkit.text import WordVectors

# %%
BASELINE, EXTRACTED, T5 = "Opening words", "Best run of words", "Fine-tuned T5"
rows = splits.headlined()
test = rows.query("split == 'test' and mobile == 1")
is_english = languages(test["text"].tolist(), trained.language_model()) == ENGLISH
english, others = test[is_english], test[~is_english]

# %% [markdown]
# ## How is a headline scored?
#
# *ROUGE-L* finds the longest sequence of words that our headline shares, in order, with the
# editor's. If it has $L$ words, and the two headlines have $m$ and $n$, the score is
# $2L / (m + n)$.

# %%
show_source(rouge_l)

# %%
editor, ours = "Nokia launches a cheap phone", "Nokia to sell a phone"
say(f"“{ours}” shares 3 words with “{editor}”, so it scores {rouge_l(words(editor), words(ours))}.")

# %% [markdown]
# ROUGE-L gives nothing for "sell" in place of "launches". *Embedding similarity* does: it is the
# cosine of the two headlines' vectors. With the extra `transformer` those come from a multilingual
# sentence encoder. Without it they are the means of word vectors, learned from the training
# articles.

# %%
if predictor.extra.is_installed():
    predictor.use_every_core()
    judge = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    embed = predictor.Network.pretrained(judge, outputs=1).vectors
else:
    judge, vectors = (
        "mean word vectors",
        WordVectors().fit([*splits.known(rows)["text"].map(words)]),
    )

    def embed(texts: list[str]) -> np.ndarray:
        return vectors.transform(list(map(words, texts)))


say(f"This run uses {judge}.")

# %%
METRICS = [
    Metric("ROUGE-L", lambda _, scores: scores[:, 0].mean(), True),
    Metric("embedding similarity", lambda _, scores: scores[:, 1].mean(), True),
]


def scored(articles: pd.DataFrame, written: list[str]) -> np.ndarray:
    """A row of the two scores for each article."""
    wanted = articles["headline"].tolist()
    rouge = list(map(rouge_l, map(words, wanted), map(words, written)))
    return np.c_[rouge, (normalize(embed(wanted)) * normalize(embed(written))).sum(axis=1)]


# %% [markdown]
# ## The leak
#
# Many articles were saved with their headline as the first line. The opening words then "write" it
# by copying. So we take out of every article any line that is nearly its headline, and any run of
# words that is exactly it. Here is what the baseline would have scored otherwise, on the English
# test articles.

# %%
scorer = Scorer(english.index, None, METRICS)
forms = {"headline left in": splits.articles().loc[english.index], "headline taken out": english}
show(scorer.table({name: scored(f, [*f["text"].map(opening_words)]) for name, f in forms.items()}))
say(
    f"{english['repeats'].sum()} of these {len(english)} articles repeated their headline.",
    f"Of all {len(splits.articles()):,} articles, {len(rows):,} have enough text left to use.",
)

# %% [markdown]
# ## Two better ways?
#
# The **best run of words** is *extractive*. Gradient boosting learns each word's chance of being in
# the headline: from its place, its shape, how often the article repeats it, and how often other
# editors used it. Of the runs of 7 to 20 words that start a sentence or a clause, we take the one
# with the best expected score, less a fifth if it stops inside a clause. It works in any language.
#
# **T5** is a pretrained network that turns one text into another. We fine-tune the small one for
# two passes over the English training articles, of which it reads the first 128 tokens.

# %%
methods = {
    BASELINE: lambda texts: list(map(opening_words, texts)),
    EXTRACTED: trained.extractor().predict,
}
if predictor.extra.is_installed():
    methods[T5] = lambda texts: trained.headline_writer("google-t5/t5-small").write(texts, most=40)

# %% [markdown]
# Here they are on an article that we made up.

# %%
article = (
    "After months of rumours and leaked photographs, the wait is finally over. Nokia has launched the"
    " Z9 smartphone in India with a 6000mAh battery and a 64MP camera. The Nokia Z9 costs Rs 14,999,"
    " and goes on sale next week. It comes in blue and grey, and the company promises three years of"
    " Android updates."
)
show(pd.DataFrame({"headline": {name: write([article])[0] for name, write in methods.items()}}))

# %% [markdown]
# ## Do they beat the opening words?

# %%
scores = {name: scored(english, write(english["text"].tolist())) for name, write in methods.items()}
title = f"How close are the headlines to the editors', on {len(english)} English test articles?"
show_figure(plots.intervals(scorer.table(scores), title, BASELINE))
show(scorer.table(scores))


# %%
def verdicts(scorer: Scorer, scores: dict[str, np.ndarray]) -> None:
    for name in list(scores)[1:]:
        wins = scorer.differences(scores[name], scores[BASELINE])["ROUGE-L"].verdict == "better"
        lead = f"“{name}” {'beats' if wins else 'does not beat'} the baseline in ROUGE-L."
        say(scorer.compare(scores, name, BASELINE), lead=lead)


verdicts(scorer, scores)

# %% [markdown]
# This T5 cannot read Devanagari, so Hindi and Hinglish articles get the best run of words.

# %%
scorer = Scorer(others.index, None, METRICS)
scores = {name: scored(others, methods[name]([*others["text"]])) for name in [BASELINE, EXTRACTED]}
show(scorer.table(scores).rename_axis(f"{len(others)} Hindi and Hinglish test articles"))
verdicts(scorer, scores)

# %% [markdown]
# ## What this does not show
#
# Neither score checks that a headline is true, or that it is a whole sentence. A run of words can
# stop short, and T5 can invent a price or a model's name, so read a headline before you print it.
# Each article has one editor's headline, and a good one in other words scores low. Several sites
# often report one launch, so a test article's news may be in the training articles, in other words.
