# %% [markdown]
# # What is in the data?
#
# We want to read a review and say how many stars its writer gave. Before any model, this notebook
# asks what could mislead one: rows that are missing, reviews that are there twice, a rating that
# swamps the others. Then it turns text into *tokens*, the words and marks that models count, and
# looks at which of them go with each rating.

# %%
import pandas as pd

from reviewkit import plots
from reviewkit.data import originals
from reviewkit.evaluation import listed
from reviewkit.study import NOT_ENGLISH, Study, say, shortened, show
from reviewkit.text import FULL, LIGHT, Cleaner, americanize, happiness, shared_terms, stop_words

study = Study("01")
reading = study.corpus.reading

# %% [markdown]
# ## Which rows are used?
#
# A row needs a text and a rating. A *copy* repeats another review's text, ignoring case and
# punctuation, and is five words or longer: two people can both write "Great product". A copy left
# in could land on both sides of the split, where a model would get credit for remembering it.

# %%
removed = len(reading.reviews) - len(study.reviews)
account = {"read": reading.rows_read}
account |= {f"dropped: {reason}": count for reason, count in reading.dropped.items()}
account |= {"removed: copies": removed, "used": len(study.reviews)}
show(pd.Series(account, name="rows").rename_axis(reading.name).to_frame())
for reason, count in reading.blanked.items():
    say(f"Blanked, with their rows kept: {count:,} {reason}.")

# %%
scale = listed(f"{rating:g}" for rating in study.scale)
say(f"The ratings are {scale}.", "" if study.is_english else NOT_ENGLISH)
show(pd.Series(reading.columns, name="its name in the file").rename_axis("column").to_frame())

# %% [markdown]
# These are the beginnings of the texts that are repeated most.
# [Notebook 03](03_naive_bayes.ipynb) puts copies in on purpose, to show what they do to a score.

# %%
texts = reading.reviews["text"]
repeated = texts.groupby(originals(texts)).agg(times="size", text="first").query("times > 1")
show(
    repeated.nlargest(3, "times")
    .assign(text=lambda t: shortened(t["text"], 110))
    .set_index("times")
)

# %% [markdown]
# ## How are they split?
#
# Models learn from the *train* rows. Their settings are chosen on the *validation* rows. The *test*
# rows are scored once, in [the report](09_evaluation_report.ipynb). Tables marked *recorded* come
# from a separate benchmark, and may show test scores. Where the data allows, all the reviews of a
# product go to one side, so that a score tells how a model does on a product that it has never
# seen.

# %%
sides = study.reviews.groupby("split")
sizes = pd.DataFrame({"reviews": sides.size(), "share": sides.size() / len(study.reviews)})
if "product" in study.reviews:
    sizes["products"] = sides["product"].nunique()
show(sizes.loc[["train", "validation", "test"]])
say(f"The split is {study.corpus.split.method}.")

# %% [markdown]
# From here on we look only at train and validation, so that nothing seen in the test rows can shape
# a later choice.
#
# ## How are the ratings spread?

# %%
reviews = study.known
shares = reviews["rating"].value_counts(normalize=True).sort_index()
title = "How often is each rating given?"
study.figure("ratings", plots.rating_shares(shares, "share of the reviews", title))

# %%
say(
    f"The commonest rating is {shares.idxmax():g}. Always guessing it would be right for",
    f"{shares.max():.1%} of these reviews, and every accuracy has to be read against that.",
    f"The rarest is {shares.idxmin():g}, with {shares.min():.1%}.",
)

# %% [markdown]
# ## What changes with the rating?
#
# Some things can be measured without learning anything. *Length* is the number of words.
# *Happiness* comes from the VADER lexicon, in which people scored English words from −4 to +4: it
# is the mean score of a review's words that are in the lexicon. A box holds the middle half of a
# rating's reviews, the whiskers reach from 10% to 90%, and the dot is the mean.

# %%
light = Cleaner(LIGHT).transform(reviews["document"])
measures = {
    "length, in words": reviews["text"].str.split().str.len(),
    "happiness": pd.Series(happiness(light), index=reviews.index),
    **reviews.filter(["helpful_votes"]).astype(float).rename(columns=lambda _: "helpful votes"),
}

# %%
MEAN = {"marker": "o", "markerfacecolor": "white", "markeredgecolor": "black"}
BOXES = {"whis": (10, 90), "widths": 0.65, "showfliers": False, "showmeans": True}
figure, panels = plots.canvas(
    "What changes with the rating?", len(measures), across=3 if len(study.scale) <= 6 else 2
)
for axes, (name, values) in zip(panels, measures.items(), strict=True):
    for place, (rating, color) in enumerate(plots.rating_colors(study.scale).items()):
        rated = values[reviews["rating"] == rating].dropna().astype(float)
        look = {"boxprops": {"fc": color}, "medianprops": {"color": "white"}, "meanprops": MEAN}
        axes.boxplot(rated, positions=[place], patch_artist=True, **BOXES, **look)
    axes.set_xticks(range(len(study.scale)), plots.rating_labels(study.scale))
    axes.set(xlabel="rating", ylabel=name)
study.figure("by_rating", figure)

# %%
ranks = pd.DataFrame(measures).assign(rating=reviews["rating"]).corr("spearman")["rating"]
say(
    "Rank correlation with the rating, where 0 is none and ±1 is perfect:",
    listed(f"{r:+.2f} for {name.split(',')[0]}" for name, r in ranks[:-1].dropna().items()) + ".",
)

# %% [markdown] tags=["default-data"]
# Happiness climbs with every star, but the boxes overlap, and even one-star reviews score above
# zero on average, probably because people say what they had hoped for as well as what went wrong.
# Length hardly moves, partly because the texts stop at about 500 characters.

# %% [markdown]
# ## How does a text become tokens?
#
# The tokenizer lower-cases a text and cuts it into words and punctuation marks. Seven cleaning
# steps can be switched on around it. All but markup and punctuation assume English.
#
# 1. **markup** removes HTML and links.
# 2. **emoji** replaces each by its name.
# 3. **contractions** brings out the "not" in "didn't".
# 4. **spelling** makes British spellings American.
# 5. **punctuation** drops the marks.
# 6. **lemmas** replaces a word by its dictionary form.
# 7. **stop words** drops words such as "the", which say little alone.
#
# Here is an example that we wrote, with one more step on in each row.

# %%
example = "I didn't like the colours 😞<br>They're fading &amp; pilling! https://example.com/photo"


def tokens(steps: tuple[str, ...]) -> str:
    return " · ".join(Cleaner(steps).transform([example])[0])


walk = {"no step": tokens(())} | {f"+ {s}": tokens(FULL[: n + 1]) for n, s in enumerate(FULL)}
show(pd.Series(walk, name="tokens").to_frame())

# %% [markdown]
# The first four steps only tidy, and we call them *light* cleaning. All seven are *full* cleaning,
# which throws information away. [Notebook 02](02_bag_of_words.ipynb) measures what each step is
# worth to a model.
#
# A *stem* is a cruder alternative to a lemma. Rules cut the endings off, so it needs no dictionary,
# and the result need not be a word. Neither is perfect, as "worse" shows.

# %%
words = ["fading", "wore", "was", "better", "worse", "happily"]
roots = {step: Cleaner((step,)).transform([" ".join(words)])[0] for step in ("lemmas", "stems")}
show(pd.DataFrame(roots, index=words).T)

# %% [markdown]
# The stop words are in `reviewkit/text/stop_words.txt`, which you can edit. Common lists include
# "not", and so turn "not good" into "good". Ours leaves the negations out.

# %%
negations = {"not", "no", "never", "nor", "nothing", "without"}
in_list = sorted(negations & set(stop_words()))
say(f"The list has {len(stop_words())} words. Negations among them: {listed(in_list)}.")

# %% [markdown]
# ## Did the cleaning work?
#
# One example proves little, so we count, over all the reviews, the kinds of token that each step
# should remove. Those counts should fall to zero or near it. Negations should not: they should gain
# those that were hidden in contractions.

# %%
from collections import Counter
from itertools import chain, compress

cleaned = {
    "no cleaning": Cleaner(()).transform(reviews["document"]),
    "light": light,
    "full": Cleaner(FULL).transform(reviews["document"]),
}
counts = {name: pd.Series(Counter(chain(*lists)), dtype=int) for name, lists in cleaned.items()}

# %%
import emoji


kinds = {
    "scraps of markup": {"br", "href", "quot", "http", "https", "www"}.__contains__,
    "emoji": emoji.is_emoji,
    "contractions": lambda token: token.endswith(("n't", "'re", "'ve", "'ll", "'m")),
    "British spellings": lambda token: americanize(token) != token,
    "punctuation": lambda token: not token[0].isalnum(),
    "stop words": set(stop_words()).__contains__,
    "negations": negations.__contains__,
}


def statistics(name: str) -> dict[str, int]:
    count = counts[name]
    sizes = {"tokens": count.sum(), "different tokens": len(count), "seen once": (count == 1).sum()}
    found = {kind: count[list(filter(test, count.index))].sum() for kind, test in kinds.items()}
    return sizes | found | {"reviews left empty": cleaned[name].count([])}


show(pd.DataFrame({name: statistics(name) for name in cleaned}))

# %%
shared = shared_terms(cleaned["light"]) | shared_terms(cleaned["full"])
dirt = [test for kind, test in kinds.items() if kind != "negations"]
left = [
    token
    for token in counts["full"].sort_values(ascending=False).index
    if any(t(token) for t in dirt) and token in shared
]
say(
    f"Of the tokens that several reviews share, these get past full cleaning: {listed(left[:8], quoted=True)}."
)

# %% [markdown] tags=["default-data"]
# The steps do their jobs, and on these reviews only one of the light four has much to do. Expanding
# contractions brings out some 7,000 negations that a model would otherwise have to learn one by one,
# as "didn't", "wasn't" and so on. Full cleaning throws away more than half of the text.

# %% [markdown]
# ## Which words are the most frequent?
#
# A word that only one or two reviews hold may be somebody's name, so no list here shows one.

# %%
figure, panels = plots.canvas("Which tokens are the most frequent?", 2, height=4.4)
for axes, name in zip(panels, ["light", "full"], strict=True):
    plots.bars(axes, counts[name].filter(sorted(shared)).nlargest(20), "occurrences")
    axes.set_title(f"{name} cleaning")
study.figure("frequent_words", figure)

# %%
covered = counts["light"].nlargest(500).sum() / counts["light"].sum()
say(
    f"Light cleaning leaves {len(counts['light']):,} different tokens. A dictionary of at most 500",
    f"covers {covered:.0%} of the text, and notebook 02 starts with one of that size.",
)

# %% [markdown]
# ## Which words go with each rating?
#
# We count, for each fully cleaned word $w$ and rating $r$, the reviews $n_{w,r}$ of that rating
# which contain the word. The usual word cloud draws each word at a size that follows its count.


# %%
def reviews_using_each_word(rating: float) -> Counter[str]:
    rated = compress(cleaned["full"], reviews["rating"] == rating)
    return Counter(chain.from_iterable(map(shared.intersection, rated)))


observed = pd.DataFrame({r: reviews_using_each_word(r) for r in study.scale}, sorted(shared))
observed = observed.dropna(how="all").astype(float).fillna(0)
study.figure("clouds_frequent", plots.clouds(observed, "Which words does each rating use most?"))

# %%
everywhere = set.intersection(*(set(observed[r].nlargest(20).index) for r in observed))
say(f"Of each rating's 20 most frequent words, {len(everywhere)} are in every other rating's too.")

# %% [markdown]
# A word that is frequent everywhere cannot tell ratings apart. So we ask how far each count lies
# above the count $e_{w,r}$ that we would expect if words had nothing to do with ratings. Chance
# alone moves a count by about its square root, so that is the unit:
#
# $$e_{w,r} = n_w \, \frac{n_r}{n} \qquad\qquad z_{w,r} = \frac{n_{w,r} - e_{w,r}}{\sqrt{e_{w,r}}}$$
#
# Here $n_w$, $n_r$ and $n$ are the sums of the counts for the word, for the rating and overall.
# Words in fewer than five reviews are left out.

# %%
import numpy as np


expected = np.outer(observed.sum(axis=1), observed.sum(axis=0) / observed.to_numpy().sum())
z = ((observed - expected) / np.sqrt(expected.clip(min=1e-9)))[observed.sum(axis=1) >= 5]
has_other_script = not all(map(plots.is_drawable, z.index))
study.figure("clouds_distinctive", plots.clouds(z, "Which words set each rating apart?"))

# %% [markdown] tags=["if:has_other_script"]
# The figures spell a word in Latin letters where their font lacks its script. Here are the words as
# typed.

# %% tags=["if:has_other_script"]
typed = {f"rating {r:g}": listed(z[r][z[r] > 0].nlargest(12).index) for r in z}
show(pd.Series(typed, name="most distinctive words").to_frame())

# %% [markdown] tags=["default-data"]
# Now the ratings come apart, and the middle ones have a vocabulary of their own. Three stars is the
# rating of "however". Four stars is "only", "bit" and "star", as in "I took off one star".

# %% [markdown]
# ## What this does not show
#
# The clouds count single words, so "not flattering" counts for "flattering". They also show a
# word's rank within a rating, and not how strong the evidence is: the largest word is always large.
# Whether words predict ratings is a question for a model and held-out reviews, which is where
# [notebook 02](02_bag_of_words.ipynb) begins.
#
# ## Exercises
#
# To change this lesson and run it, open [its notebook](01_eda_and_word_clouds.ipynb?download) with
# `.venv/bin/jupyter lab`.
#
# 1. Put a review of your own in `example`. Can you write one that full cleaning turns into its
#    opposite?
# 2. Draw the distinctive clouds from `observed / expected` in place of `z`. Which words take over,
#    and why does dividing by the square root keep them out?
# 3. Add the number of exclamation marks to `measures`. Does it follow the rating more closely than
#    length does?
#
# ## References
#
# - C. J. Hutto and Eric Gilbert, the README of *vaderSentiment*. It tells how people scored the
#   lexicon's words.
# - The scikit-learn user guide, "Common pitfalls and recommended practices". Its section on data
#   leakage tells why the split comes before everything else.
