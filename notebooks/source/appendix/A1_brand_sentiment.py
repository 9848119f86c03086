# %% [markdown]
# # What do people say of each brand?
#
# Opinions also arrive without stars: in tweets and articles, in English, in Hindi, and in
# *Hinglish*, which is Hindi mixed with English and typed in Latin letters. We follow the steps of
# the pipeline that won the Bridgei2i task at the Inter IIT Tech Meet 2021, and measure each step on
# other people's labels:
#
# **clean → language → English → mobile-tech or not → brands → sentiment towards each**
#
# `reviewkit brands FILE --out CSV` runs these same models, and puts a text into English only when
# asked. [The data's page](../../data/README.md) credits the labellers. Every text shown here is one
# that we wrote.

# %%
import numpy as np
import pandas as pd
from nltk.translate.chrf_score import sentence_chrf
from scipy.sparse import hstack
from sklearn.base import clone

from reviewkit import load_reviews, plots, predictor
from reviewkit.evaluation import ACCURACY, F1, MACRO_F1, WEIGHTED_F1, Scorer, mean_of
from reviewkit.findings.brands import (
    ENGLISH,
    HINGLISH,
    NAMES,
    Dictionary,
    Pipeline,
    Sentiment,
    Topic,
    by_counting,
    is_translated,
    languages,
    passages,
    romanized,
    sources,
    splits,
    summary,
    tidy,
    tokens,
    topic_tokens,
    trained,
    without_keyword,
)
from reviewkit.models.feed_forward import FeedForward
from reviewkit.study import say, show, show_figure

# %%
encoder = predictor.extra.DEFAULT_ENCODER if predictor.extra.is_installed() else None
if encoder:
    from reviewkit.findings.brands.sentiment_encoder import opinions

    predictor.use_every_core()


def side(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    return rows[rows["split"] == name]


# %% [markdown]
# Here is where we are going. A text gets a row for each brand that it names.

# %%
examples = [
    "Samsung's camera is great but Apple's battery is awful",
    "Xioami ka naya phone bahut accha hai 😍",
    "रियलमी का यह फोन बहुत खराब है",
    "#PocoM3 launches on Tuesday with a 6000 mAh battery",
    "What an opportunity to bake an apple pie!",
]
found = Pipeline().analyse(examples)
show(found.set_axis(pd.Index(examples)[found.index]), ".0%")

# %% [markdown]
# ## 1. Clean
#
# Links go. A hashtag or a handle loses only its mark, because a brand may be in it. Then the
# study's own cleaner names the emoji, expands contractions, joins spellings and finds lemmas.

# %%
post = "RT @SamsungIndia: I didn't expect such gooood colours 😍 #BestPhones https://example.com/1"
steps = {"as typed": post, "tidied": tidy(post), "tokens": " ".join(tokens([tidy(post)])[0])}
show(pd.DataFrame({"text": steps}))

# %% [markdown]
# Tweets are copied with small changes, and a model that meets a test tweet's twin in training is
# only remembering. Two texts are *near-copies* if the cosine of their TF-IDF rows is 0.8 or more.
# We keep one of each group before any split. An official test set stays whole.

# %%
sizes = {}
for name in ["tweets", "articles", "brand_tweets", "phinc", "sentimix", "targeted_tweets"]:
    sides = getattr(splits, name)()["split"].value_counts()
    sides = sides.reindex(["train", "validation", "test"], fill_value=0)
    sizes[name] = {"rows": len(getattr(sources, name)()), "kept": sides.sum(), **sides}
show(pd.DataFrame.from_dict(sizes, orient="index"))

# %% [markdown]
# ## 2. Which language?
#
# Hindi shows in its script. Hinglish and English share one, so logistic regression tells them apart
# by their words and runs of letters. It learns from PHINC, which pairs Hinglish posts with English
# translations, and from more English: tweets, and sentences of mobile-tech articles.
#
# Some of PHINC's "Hinglish" posts are plain English, and their translators copied them. No honest
# model can tell the two sides of such a pair apart. We call a pair *translated* if over a quarter
# of the post's words are gone from the English, learn only from those, and score it both ways.

# %%
pairs = side(splits.phinc(), "test")
truth = np.repeat([HINGLISH, ENGLISH], len(pairs))
guess = trained.language_model().predict([*pairs["text"], *pairs["english"]])
scorer, real = Scorer(truth, [*pairs.index] * 2, [ACCURACY]), np.tile(is_translated(pairs), 2)
reviews = load_reviews("clothing")["text"].sample(2000, random_state=0).map(tidy).tolist()
on_reviews = languages(reviews, trained.language_model())
scores = {
    f"{real.sum() // 2:,} translated pairs": scorer.subset(real).estimates(guess[real]),
    f"all {len(pairs):,} pairs": scorer.estimates(guess),
    "2,000 English reviews": Scorer([ENGLISH] * 2000, None, [ACCURACY]).estimates(on_reviews),
}
show(pd.DataFrame.from_dict(scores, orient="index"))

# %% [markdown]
# Brackets hold 95% intervals, and a coin would get 50% on the pairs. The model has seen no reviews.
#
# ## 3. Into English
#
# First Devanagari is put into Latin letters, as the writers of the Dakshina word list spelled it,
# or else by rule. Then each word, or common pair of words, is swapped for the English that most
# often stands opposite it in PHINC; IBM Model 1 finds which that is. A dozen small Hindi words that
# look like others in Latin letters have fixed entries. The result is a *gloss*, not a translation:
# the word order stays Hindi.

# %%
gloss = trained.glossary().gloss
ours = ["yeh phone bahut accha hai lekin battery kharab hai", "मुझे यह कैमरा बहुत पसंद है"]
show(pd.DataFrame({"in Latin letters": map(romanized, ours), "gloss": map(gloss, ours)}, ours))

# %% [markdown]
# *chrF* scores a text by the runs of one to six letters that it shares with a person's translation,
# from 0 to 100. We take its mean over the posts, with recall counting double and case kept.


# %%
def chrf(texts: pd.Series) -> np.ndarray:
    both = zip(pairs["english"], texts, strict=True)
    return np.array([100 * sentence_chrf(english, text, beta=2) for english, text in both])


scorer = Scorer(pairs.index, None, [mean_of("chrF", ".1f")])
scores = {"Copy the post": chrf(pairs["text"]), "Gloss": chrf(pairs["text"].map(gloss))}
show(scorer.table(scores))
say(scorer.compare(scores, "Gloss", "Copy the post"))

# %% [markdown]
# `--translator` takes any translation model in place of the gloss. We had none for Hindi, and
# tested that path with a small T5, so **its Hindi quality is unmeasured**.
#
# ## 4. Mobile-tech or not?
#
# Short texts and long ones get a model each. In an article a few words settle the matter, so its
# linear model has an L1 penalty, which gives most words no weight. The neural model is the network
# of [notebook 06](../06_neural_networks.ipynb). Articles are read with their headlines.
#
# First we ask, on validation, whether it helps to gloss the Hindi and Hinglish before reading it.
# We score by *F1*, the harmonic mean of precision and recall. Later, *macro-F1* averages it over
# the classes, and *weighted F1* weighs each by its size.


# %%
def in_english(texts: pd.Series) -> pd.Series:
    foreign = languages(texts.tolist(), trained.language_model()) != ENGLISH
    return texts.mask(foreign, texts[foreign].map(gloss))


rows = trained.topic_rows()
rows["as typed"] = topic_tokens(rows["text"])
rows["glossed"] = topic_tokens(in_english(rows["text"]))

# %%
train, validation = side(rows, "train"), side(rows, "validation").query("kind != 'headlines'")
guesses = {
    form: Topic().fit(train[form], train["mobile"]).predict(validation[form].tolist())
    for form in ["as typed", "glossed"]
}
scorer = Scorer(validation["mobile"], None, [F1])
show(scorer.table(guesses))
say(scorer.compare(guesses, "glossed", "as typed"))

# %% [markdown]
# Now the test rows, as typed. Nearly every mobile-tech tweet in this data says "smartphone", which
# makes them too easy. So the models also learn each short text without that word, and we test them
# without it too.

# %%
known, test = splits.known(rows), side(rows, "test")
network = Topic(FeedForward(passes=10), FeedForward(passes=20)).fit(
    known["as typed"], known["mobile"]
)
tweets, articles = (test[test["kind"] == kind] for kind in ["tweets", "articles"])
tests = {
    "tweets": (tweets["mobile"], tweets["as typed"].tolist()),
    "tweets without the word": (tweets["mobile"], without_keyword(tweets["as typed"].tolist())),
    "articles": (articles["mobile"], articles["as typed"].tolist()),
}

# %%
table = {}
for name, (mobile, documents) in tests.items():
    guesses = {"Always mobile-tech": np.ones(len(mobile))}
    guesses |= {
        "Linear": trained.topic_model().predict(documents),
        "Neural": network.predict(documents),
    }
    table[f"F1 on {name}"] = Scorer(mobile, None, [F1]).table(guesses)["F1"]
show(pd.DataFrame(table))

# %% [markdown]
# The articles' labels are noisy. Among the training errors that we read, a court case and a
# football deal are flagged mobile-tech, and several phone launches are not.
#
# ## 5. Which brands?
#
# A dictionary lists each brand's names, product lines and Devanagari spellings. A word one slip
# from a name counts too, unless it is English. A name that is also an ordinary word needs a capital
# or talk of gadgets, and no word such as "pie" nearby.

# %%
dictionary = Dictionary()
ours = ["My Xioami beats the #GalaxyS21", "आईफोन या वनप्लस?", "Apple pie, what an opportunity"]
show(
    pd.DataFrame({"brands": [", ".join(dictionary.brands(tidy(t))) or "none" for t in ours]}, ours)
)

# %% [markdown]
# We wrote the dictionary from one half of the labelled tweets and from general knowledge, and score
# it on the other half. A tweet is right only if we find exactly its labelled brands, or none where
# it has none. The labellers wrote "Redmi" and "Xiaomi" for one brand, so their labels go through
# the dictionary too; one that it lacks is a miss.


# %%
def by_our_names(opinions: dict[str, float]) -> dict[str, float]:
    named = ((dictionary.brands(f"{label.title()} phone") or [label])[0] for label in opinions)
    return dict(zip(named, opinions.values(), strict=True))


labelled = splits.brand_tweets().assign(opinions=lambda t: t["opinions"].map(by_our_names))
labelled["true"] = labelled["opinions"].map(set)
labelled["found"] = labelled["text"].map(dictionary.brands).map(set)

# %%
scores = {}
for name, half in [("the half that we read", "train"), ("the other half", "test")]:
    true, found = side(labelled, half)[["true", "found"]].to_numpy().T
    scores[name] = Scorer(true, None, [ACCURACY]).estimates(found)
    firsts = (set(list(opinions)[:1]) for opinions in side(labelled, half)["opinions"])
    lenient = [first <= got if first else not got for first, got in zip(firsts, found, strict=True)]
    scores[name]["first brand only"] = np.mean(lenient)
    scores[name]["finding none"] = np.mean(true == set())
    counts = {"labelled brands": true, "missed": true - found, "extra": found - true}
    scores[name] |= {what: sum(map(len, sets)) for what, sets in counts.items()}
show(pd.DataFrame.from_dict(scores, orient="index"), ".1%")

# %% [markdown]
# "First brand only" is a kinder score: we need only find the first labelled brand, or none where
# there is none. "Finding none" is the baseline. The winning team reported 94%, on its own terms.
#
# We read the other half's errors after scoring it, and changed nothing. The extra brands are really
# there, many in hashtags, and the labellers passed over them. Most of the missed ones are makers of
# computers, or small makers, that the dictionary lacks.
#
# ## 6. What is said of each brand?
#
# Where a text names several brands, we cut it where the talk turns from one to the next. Each
# brand's *passage* has `$T$` in place of its name, so that no model sees which brand it is judging.

# %%
text = examples[0]
show(
    pd.DataFrame(
        {"passage": {b: p.text for b, p in passages(text, dictionary.mentions(text)).items()}}
    )
)

# %% [markdown]
# Three ways to judge a passage:
#
# - **Counting** *polar words*, those listed as positive or negative: more positive than negative,
#   or the reverse.
# - A **linear model** on words, runs of letters and polar words. It *knows the target* if it also
#   has the words on each side of `$T$`, and weighs polar words by their distance from it.
# - An **encoder**, fine-tuned and joined with the linear model as in
#   [notebook 06](../06_neural_networks.ipynb). Its network learns from the train rows only, because
#   the validation rows fit the join.
#
# English is learned from tweets labelled towards a target. Hinglish is learned from SentiMix, whose
# labels are for whole tweets, and Hindi is read as Hinglish. Neither set is about gadgets, and from
# them alone a model calls "Samsung's camera is great" neutral. So each gains 600 plain sentences
# about gadgets, made from our own templates. None of those is ever scored.
#
# Would a gloss serve better? We try it on SentiMix's validation rows: with a model trained on
# glosses, and with the English model.

# %%
train, validation = (side(trained.sentiment_rows(False), name) for name in ["train", "validation"])
glossed, model = in_english(validation["text"]), Sentiment(targeted=False)
guesses = {
    "as typed": model.fit(train["text"], train["sentiment"]).predict(validation["text"]),
    "glossed": model.fit(in_english(train["text"]), train["sentiment"]).predict(glossed),
    "glossed, for the English model": trained.sentiment_model(True).predict(glossed),
}
scorer = Scorer(validation["sentiment"], None, [WEIGHTED_F1])
show(scorer.table(guesses))
say(*(scorer.compare(guesses, name, "as typed") for name in list(guesses)[1:]))

# %% [markdown]
# The English model looks for a target, which these tweets lack, so the last row is its worst case.
# Still, a gloss costs time, and must be clearly better to earn it. By default `reviewkit brands`
# reads each text as typed; `--translate-first` hands the English to the topic model and the English
# sentiment model instead. Now the official test sets, English first.


# %%
def contest(english: bool) -> dict[str, np.ndarray]:
    rows = trained.sentiment_rows(english)
    known, texts = splits.known(rows), side(rows, "test")["text"].tolist()
    guesses = {"Always neutral": np.zeros(len(texts), int), "Counting": by_counting(texts)}
    if english:
        blind = Sentiment(targeted=False).fit(known["text"], known["sentiment"])
        guesses["Linear, blind to the target"] = blind.predict(texts)
    guesses["Linear"] = trained.sentiment_model(english).predict(texts)
    if encoder:
        chances = trained.sentiment_model(english, encoder).predict_proba(texts)
        guesses["Encoder"] = chances.argmax(axis=1) - 1
    return guesses


# %%
guesses = contest(english=True)
scorer = Scorer(side(splits.targeted_tweets(), "test")["sentiment"], None, [MACRO_F1, ACCURACY])
title = "How well is the sentiment towards a target told, in English?"
show_figure(plots.intervals(scorer.table(guesses), title, "Always neutral"))
show(scorer.table(guesses))
say(scorer.compare(guesses, "Linear", "Linear, blind to the target"))
say(scorer.compare(guesses, "Encoder", "Linear") if encoder else "The encoder needs PyTorch.")

# %% [markdown]
# This test set has the same targets as its training set, and the task lets a model see their names.
# It can then learn who is popular. We measure what that is worth, by giving the linear model a
# column for each name. `reviewkit brands` does without: the same words must earn every brand the
# same verdict.

# %%
rows, linear = trained.sentiment_rows(english=True), trained.sentiment_model(True)
X = hstack([linear.features(rows["text"]), pd.get_dummies(rows["target"], dtype=float)]).tocsr()
unseen = (rows["split"] == "test").to_numpy()
named = clone(linear.model_).fit(X[~unseen], rows["sentiment"][~unseen]).predict_proba(X[unseen])
guesses["Linear, told the name"] = named.argmax(axis=1) - 1
if encoder:
    tuned, texts = trained.sentiment_model(True, encoder), rows["text"][unseen]
    both = opinions(tuned.network, linear, texts)
    both[..., 1] = np.log(named)
    guesses["Encoder, told the name"] = predictor.joined(tuned.top, both).argmax(axis=1) - 1
show(scorer.table(guesses)[3:])

# %% [markdown]
# Now Hinglish.

# %%
guesses = contest(english=False)
scorer = Scorer(side(splits.sentimix(), "test")["sentiment"], None, [WEIGHTED_F1, ACCURACY])
show(scorer.table(guesses).rename_axis("SentiMix"))
if encoder:
    say(scorer.compare(guesses, "Encoder", "Linear"))

# %% [markdown]
# The best entry in the SentiMix contest had a weighted F1 of 75.0%. Our linear model scores far
# higher on its test set than it did on the validation rows, which come from its training set.
#
# ### And on tweets about phones?
#
# Here is the whole pipeline on the other half of the brand tweets, for each labelled brand that it
# finds. Intervals resample tweets.

# %%
test = side(labelled, "test").reset_index(drop=True)
pipelines = {"Linear": Pipeline()} | ({"Encoder": Pipeline(encoder=encoder)} if encoder else {})
answers = {name: each.analyse(test["text"].tolist()) for name, each in pipelines.items()}
found = answers["Linear"]
truth = np.array([test["opinions"][row].get(b, np.nan) for row, b in found["brand"].items()])
usable = ~np.isnan(truth) & found["sentiment"].notna()

# %%
signs = {name: sign for sign, name in NAMES.items()}
guesses = {"Always neutral": np.zeros(usable.sum())}
guesses |= {name: a["sentiment"][usable].map(signs).to_numpy() for name, a in answers.items()}
scorer = Scorer(truth[usable], found.index[usable], [MACRO_F1, ACCURACY])
show(scorer.table(guesses))
say(
    f"These are {usable.sum()} opinions, of which {(truth[usable] < 0).sum()} are negative.",
    *(scorer.compare(guesses, name, "Always neutral") for name in answers),
)

# %% [markdown]
# ## The result: who is talked about, and how?
#
# *Net sentiment* is the share of a brand's mentions that are positive, minus the share that are
# negative. These tweets are from early 2021, without near-copies.

# %%
found = Pipeline().analyse(splits.tweets().query("mobile == 1")["text"].tolist())
brands = summary(found.value_counts(["brand", "sentiment"]))
show_figure(
    plots.brands(brands[:12], "Which brands do the mobile-tech tweets name, and how warmly?")
)

# %% [markdown]
# ## What this does not show
#
# - **A ranking of brands.** Each has a few dozen tweets at most, many of them advertisements, and
#   the sentiment models are far from sure on such tweets. Read a sample of the rows before you
#   trust a bar.
# - **Hindi sentiment.** No training text is in Devanagari, and the brand tweets in Hindi are not
#   scored apart.
# - **Other years.** The topic model and the dictionary know the phones of 2021.
# - **The cuts.** The rules that share out a text among its brands have tests, but too few labelled
#   tweets disagree about two brands to score them.
#
# Next, [A2](A2_headlines.ipynb) writes the articles' headlines.
