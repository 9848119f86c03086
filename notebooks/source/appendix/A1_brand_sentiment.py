# %% [markdown]
# # What do people say of each brand?
#
# Opinions also arrive without stars: in tweets and articles, in English, in Hindi, and in
# *Hinglish*, which is Hindi mixed with English and typed in Latin letters. We follow the steps of
# the pipeline that won the Bridgei2i task at the Inter IIT Tech Meet 2021:
#
# **language → mobile-tech or not → brands → sentiment towards each**
#
# `reviewkit brands FILE --out CSV` runs these same models. We measure each step on other people's
# labels, which [the data's page](../../data/README.md) credits. The hardest test comes last: tweets
# to airlines, from which no model here learns.

# %%
import numpy as np
import pandas as pd

from reviewkit.evaluation import ACCURACY, CHRF, F1, MACRO_F1, WEIGHTED_F1, Scorer, chrf
from reviewkit.findings.brands import gloss, language, passages, sentiment, sources
from reviewkit.findings.brands.dictionary import DEFAULT, Dictionary
from reviewkit.findings.brands.pipeline import OFFSETS, Pipeline, is_mobile, summary
from reviewkit.plots import intervals, theme
from reviewkit.study import say, show, show_figure


def side(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    return rows[rows["split"] == name].reset_index(drop=True)


# %% [markdown]
# A text gets a row for each brand that it names. We wrote these posts, each with the answer that
# we *meant*. They show what comes out, and are no test.

# %%
posts = {
    "My Pixel 6 survived the washing machine. The Samsung it replaced died in the rain.": "positive negative",
    "@apple third repair this year and the screen is flickering again": "negative",
    "Motorola will announce its quarterly results on Thursday": "neutral",
    "#oneplus support sorted my charger in two days, thank you!": "positive",
    "Thanks Nokia, I always wanted a phone that doubles as a hand warmer": "negative",
    "My Oppo lasts until lunch": "negative",
    "Xioami ka naya phone bilkul bekaar nikla, paise barbaad": "negative",
    "वीवो का कैमरा बहुत अच्छा है": "positive",
    "Mon nouveau Samsung est vraiment une catastrophe": "–",
    "Read the readme before you bake this apple pie": "–",
}
found = Pipeline().analyse(list(posts))
found["meant"] = [answer for answers in posts.values() for answer in answers.split()]
found = found.set_axis(pd.Index(list(posts))[found.index]).drop(columns="topic")
show(found, ".0%")
say(
    f"{(found['sentiment'].fillna('–') != found['meant']).sum()} of these {len(found)} rows are wrong."
)

# %% [markdown]
# Tweets are copied with small changes, and a model that meets a test tweet's twin in training is
# only remembering. So before any split we keep one of each group of *near-copies*, whose TF-IDF
# rows have a cosine of 0.8 or more. An official test set stays whole.
#
# ## Which language?
#
# Hindi shows in its script. The language identifier py3langid tells English from French and over a
# hundred other languages, which get no sentiment. It does not know Hinglish. We find that by its
# words, listed from PHINC, a set of Hinglish posts with English translations. Some of those posts
# are plain English, so we score only the pairs whose translator changed over a quarter of the words.

# %%
pairs = side(sources.phinc(), "test")
changed = language.translated(pairs)
sides = {"Hinglish posts": changed["text"], "their translations": changed["english"]}
called = {
    name: texts.map(language.language).value_counts(normalize=True) for name, texts in sides.items()
}
show(pd.DataFrame(called).T.fillna(0).rename_axis(f"{len(changed):,} pairs"), ".1%")

# %% [markdown]
# ## Mobile-tech or not?
#
# The stacked model of [notebook 07](../07_stacked_model.ipynb) learns any labels that lie on a
# scale, and "no" and "yes" are a scale of two. One such model reads both posts and articles. We
# score it by *F1*, the harmonic mean of precision and recall; brackets hold 95% intervals. Nearly
# every mobile-tech tweet in this data says "smartphone", which makes them too easy, so we also test
# them without that word.

# %%
tweets, articles = side(sources.tweets(), "test"), side(sources.articles(), "test")
tests = {
    "tweets": (tweets["mobile"], tweets["text"]),
    "tweets without the word": (
        tweets["mobile"],
        tweets["text"].replace(r"(?i)smart\w*", "", regex=True),
    ),
    "articles": (articles["mobile"], articles["document"]),
}
table = {}
for name, (mobile, texts) in tests.items():
    guesses = {"Always mobile-tech": np.ones(len(texts)), "Ours": is_mobile(texts)}
    table[f"F1 on {name}"] = Scorer(mobile, None, [F1]).table(guesses)["F1"]
show(pd.DataFrame(table))

# %% [markdown]
# ## Which brands?
#
# A dictionary lists each brand's names, product lines and Devanagari spellings. A handle or a
# hashtag counts in any letter case, and so does a likely slip of the finger, unless it is an English
# word. A name that is also an ordinary word needs a capital or talk of gadgets, and no word such as
# "pie" nearby.
#
# We wrote the dictionary from one half of some labelled tweets, and score it on the other half. A
# tweet is right only if we find exactly its labelled brands. The labellers wrote both "Redmi" and
# "Xiaomi" for one brand, so their labels go through the dictionary too.

# %%
dictionary = Dictionary()


def opinions(cells: np.ndarray) -> dict[str, float]:
    """A row of the labellers' sheet has a brand, its sentiment, another brand, and so on."""
    found = {}
    for label, sign in cells.reshape(-1, 2):
        if isinstance(label, str):
            ours = dictionary.brands(f"{label.title()} phone")
            found[ours[0] if ours else label.strip()] = sign
    return found


# %%
rows = sources.sheet("brand_labels").dropna(subset="Brand")
rows = rows.assign(text=rows["Tweet"], opinions=list(map(opinions, rows.loc[:, "Brand":].values)))
phones = side(sources.with_split(rows, validation=0, test=0.5), "test")

# %%
named = phones["text"].map(dictionary.brands).map(set).to_numpy()
guesses = {"Never a brand": np.full(len(phones), set()), "Dictionary": named}
show(Scorer(phones["opinions"].map(set), None, [ACCURACY]).table(guesses))

# %% [markdown]
# ## What is said of each brand?
#
# Where a text names several brands, we cut it where the talk turns from one to the next. Each
# brand's *passage* has `$T$` in place of its name, so the same words earn every brand the same
# verdict.

# %%
text = next(iter(posts))
parts = passages.passages(text, dictionary.mentions(text))
show(pd.DataFrame({"passage": {brand: part.text for brand, part in parts.items()}}))

# %% [markdown]
# Two models judge an English passage together.
#
# - The **word model** is the stacked model again, which reads the words next to `$T$` and then the
#   whole passage. It learns from tweets labelled towards a target. When it has to judge alone, a
#   list of positive and negative words helps it.
# - The **encoder** is the frozen network of notebook 07. Kernel ridge regression reads its vectors
#   for the passage and for `$T$`, and that list's scores. Those tweets are mostly about celebrities,
#   so it also learns from short parts of the clothing reviews, from SentiMix's English tweets, and
#   from news headlines, which we take to be neutral.
#
# The baseline is VADER (Hutto and Gilbert 2014), a word list with rules that was made for tweets.
# Every answer here is a sign: −1, 0 or 1.

# %%
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


def by_vader(texts: pd.Series) -> np.ndarray:
    """At the thresholds that its makers give."""
    scores = pd.DataFrame(map(SentimentIntensityAnalyzer().polarity_scores, texts))["compound"]
    return np.select([scores <= -0.05, scores >= 0.05], [-1, 1], 0)


def signs(scores: np.ndarray) -> np.ndarray:
    return scores.argmax(axis=1) - 1


# %% [markdown]
# *Macro-F1* is the mean of the three answers' F1. First, the targeted tweets' official test set.

# %%
test = side(sources.targeted_tweets(), "test")
guesses = {
    "Always neutral": np.zeros(len(test)),
    "VADER": by_vader(test["text"]),
    "Word model": signs(sentiment.word_scores(test["text"].tolist())),
    "With the encoder": signs(sentiment.english_scores(test["text"].tolist())),
}
scorer = Scorer(test["sentiment"], None, [MACRO_F1, ACCURACY])
show(scorer.table(guesses))
say(scorer.compare(guesses, "With the encoder", "Word model"))

# %% [markdown]
# These tweets are of the very kind that the word model learned from. We keep the encoder for other
# kinds: it gains far more on the validation tweets to airlines, which come below.
#
# ## Should Hinglish be put into English first?
#
# The winning pipeline translated everything. We have a *gloss*, which swaps each word for the
# English that most often stands opposite it in PHINC, by IBM Model 1. The word order stays Hindi.
# *chrF* scores it from 0 to 100, by the runs of letters that it shares with a person's translation.

# %%
ours = "yeh phone bahut accha hai lekin battery kharab hai"
say(f"“{ours}” becomes “{gloss.gloss(ours)}”.")
forms = {"Copy the post": pairs["text"], "Gloss": pairs["text"].map(gloss.gloss)}
scores = {name: chrf(pairs["english"], texts) for name, texts in forms.items()}
show(Scorer(pairs.index, None, [CHRF]).table(scores))

# %% [markdown]
# The other way is a stacked model that learns Hinglish as it is typed, from SentiMix's tweets. Its
# words share a weight when they share a run of letters, which suits a language with no fixed
# spelling. *Weighted F1*, that contest's score, weighs each answer by how common it is.

# %%
test = side(sources.sentimix(), "test")
guesses = {
    "Always neutral": np.zeros(len(test)),
    "VADER": by_vader(test["text"]),
    "Gloss, then the English models": signs(
        sentiment.english_scores([*test["text"].map(gloss.gloss)])
    ),
    "As typed": signs(sentiment.hinglish_scores(test["text"].tolist())),
}
scorer = Scorer(test["sentiment"], None, [WEIGHTED_F1, ACCURACY])
show(scorer.table(guesses))
say(scorer.compare(guesses, "Gloss, then the English models", "As typed"))

# %% [markdown]
# So `reviewkit brands` reads Hinglish as it is typed, and Hindi as Hinglish, once it is in Latin
# letters. The best entry in the SentiMix contest had a weighted F1 of 75.0%. Few of its tweets are
# about goods, so a brand's passage also gets help from the list of positive and negative words. We
# chose that list's weight on the brand tweets' training half, and on a few posts of our own.
#
# ## Does it work on tweets about phones?
#
# Here is the whole pipeline, for each labelled brand that it finds in the brand tweets' test half.

# %%
found = Pipeline().analyse(phones["text"].tolist())
found["true"] = [phones["opinions"][row].get(brand) for row, brand in found["brand"].items()]
found = found.dropna(subset=["true", "sentiment"])
guesses = {
    "Always neutral": np.zeros(len(found)),
    "VADER": by_vader(phones["text"][found.index]),
    "Ours": found["sentiment"].map(sources.SIGNS).to_numpy(),
}
show(Scorer(found["true"].astype(int), found.index, [MACRO_F1, ACCURACY]).table(guesses))
say(f"These are {len(found)} opinions, and only {(found['true'] < 0).sum()} of them are negative.")

# %% [markdown]
# ## And on another trade's tweets?
#
# Most tweets that *name* a brand are neutral, but people write *to* a brand when something is wrong.
# "My bag is in Denver" is small talk in one case and a complaint in the other. So the thresholds
# move with how a post speaks of the brand: these amounts are added to the logarithms of the three
# probabilities.

# %%
show(pd.DataFrame(OFFSETS, list(sources.SIGNS), dtype=float).T.rename_axis("the post"), ".2f")

# %% [markdown]
# We settled the last two rows on one tenth of 14,640 tweets to six US airlines, and compared designs
# of the model there too. The other nine tenths are the test. All that the pipeline is told of
# airlines is a dictionary of their six names. A tweet whose airline is not found, or that gets no
# sentiment, counts as neutral.

# %%
rows = pd.read_csv(sources.path("airline_tweets.csv"))
rows["sentiment"] = rows["airline_sentiment"].map(sources.SIGNS)
rows["brand"] = rows["airline"].replace("Delta", "JetBlue")  # The file misnames it.
test = rows.drop(rows.sample(frac=0.1, random_state=sources.SEED).index).reset_index(drop=True)

# %%
airlines = Pipeline(Dictionary(DEFAULT.with_name("airlines.txt")))
found = airlines.analyse(test["text"].tolist())
found = found[found["brand"] == test["brand"][found.index]]
say(f"The labelled airline is found in {len(found) / len(test):.1%} of {len(test):,} tweets.")

# %%
guesses = {
    "Always negative": np.full(len(test), -1),
    "VADER": by_vader(test["text"]),
    "Ours": found["sentiment"].map(sources.SIGNS).reindex(test.index).fillna(0).to_numpy(),
}
scorer = Scorer(test["sentiment"], None, [MACRO_F1, ACCURACY])
show_figure(intervals(scorer.table(guesses), "How well are tweets to airlines judged?", "VADER"))
show(scorer.table(guesses))

# %% [markdown]
# The thresholds had a sample of this very kind of tweet, which VADER had not. Without their handles
# the same tweets only name the airline, and get no such help.

# %%
some = test.sample(min(2000, len(test)), random_state=0).reset_index(drop=True)
plain = airlines.analyse(some["text"].str.replace("@", "#").tolist())
plain = plain["sentiment"][plain["brand"] == some["brand"][plain.index]].map(sources.SIGNS)
guesses = {"VADER": by_vader(some["text"]), "Ours": plain.reindex(some.index).fillna(0).to_numpy()}
scorer = Scorer(some["sentiment"], None, [MACRO_F1, ACCURACY])
show(scorer.table(guesses).rename_axis(f"{len(some):,} of them, with # for @"))

# %% [markdown]
# What an analyst wants is each brand's *net sentiment*: the share of its mentions that are positive,
# minus the share that are negative.

# %%
ours = summary(found).sort_values("net sentiment")
true = test.groupby("brand")["sentiment"].mean()[ours.index]
figure, [axes] = theme.canvas("Is each airline's net sentiment near the labelled one?")
axes.hlines(ours.index, ours["low"], ours["high"], color=theme.BLUE)
axes.plot(
    ours["net sentiment"], ours.index, "o", color=theme.BLUE, label="the model, with 95% interval"
)
axes.plot(true, ours.index, "D", color=theme.ORANGE, label="people's labels")
axes.axvline(0, color=theme.GREY, linewidth=1)
axes.set(xlabel="net sentiment: the positive share minus the negative share", xlim=(-1, 1))
axes.legend(loc="lower right")
show_figure(figure)

# %%
errors = (ours["net sentiment"] - true).abs()
say(f"The largest error is {errors.max():.2f}, for {errors.idxmax()}.")

# %% [markdown]
# ## What this does not show
#
# - **Small differences between brands.** An interval allows for the number of mentions, but not for
#   the model's mistakes, which pull all brands towards each other.
# - **Other audiences.** Where most posts to a brand are fan mail, its thresholds are too gloomy.
# - **Sarcasm, and complaints that only state a fact.** The examples at the top show how those go.
# - **Hindi sentiment.** The brand tweets in Hindi are too few to score apart.
# - **Other years.** The topic model and the dictionary know the phones of 2021.
#
# Next, [A2](A2_headlines.ipynb) writes the articles' headlines.
