# %% [markdown]
# # Can a review's words tell its stars?
#
# We taught several programs to rate reviews from their words, and tested them.

# %%
import numpy as np

from reviewkit import evaluation, plots
from reviewkit.data import statement
from reviewkit.evaluation import CONSTANT, LENGTH_WITH_STARS, STACK, WITH_STARS, listed, metrics
from reviewkit.predictor import FINE_TUNED, JOINED, STACKED
from reviewkit.study import BASELINE, NOT_ENGLISH, Results, Study, excerpts, say, shortened, show

study = Study("09")
results = Results.of(study)
winner, ours, test, board = results.winner, results.ours, results.test, results.board
star = "star" if list(study.scale) == [1, 2, 3, 4, 5] else "step"

# %%
TOP = 3  # Complaints, misses and models in each short list, so that the report takes five minutes.
QUOTED_CHARACTERS = 260  # Enough of a review to show its tone.
FEW_RATINGS = 3  # On so short a scale, nearly any guess is within one step.

# %%
SCORES = ["accuracy", "typical miss"]
leads = dict(zip(SCORES, test.differences(ours, results.models[BASELINE]).values(), strict=True))
useful = evaluation.beats_guess(leads, len(study.test))
recalls = metrics.per_rating(test.truth, ours)["recall"]
option = {STACKED: " --fast", FINE_TUNED: " --encoder"}.get(winner, "")
how = "It counts a review's words. If they are few or leave doubt, it also reads them in order."
is_quick_version = study.run.quick and winner == JOINED
made = f"the model that the command “reviewkit train{option}” makes"
if is_quick_version:
    made = f"a quick version of {made}"

# %% tags=["unless:useful"]
say(
    f"We tested “{winner}”, {made}.",
    evaluation.against_guess(leads, len(study.test)),
    lead="Use none.",
)

# %% tags=["if:useful"]
say(
    how if winner == JOINED else "",
    f"It is {made}, and it gave the exact rating for {board.loc[winner, 'accuracy']:.1%} of",
    f"{len(study.test):,} reviews that it had never seen.",
    lead=f"Use “{winner}”.",
)
close = f"It is within one {star} for {board.loc[winner, 'within one step']:.1%} of reviews."
say(
    close if len(study.scale) > FEW_RATINGS else "",
    f"It is weakest on those rated {recalls.idxmin():g}, where it is exact for {recalls.min():.0%}.",
    lead="How far to trust it.",
)

# %%
bars = {"the model": ours, f"always\nguessing {results.guess:g}": results.models[BASELINE]}
study.figure("answer", plots.misses(test.truth, bars, star, "How close does it get?"))

# %%
if len(fixes := results.fixes(TOP)):
    say(
        f"The average rating loses most to these complaints: {listed(fixes['theme'], quoted=True)}.",
        lead="What to fix.",
    )
if not study.is_english:
    say(NOT_ENGLISH, lead="Language.")

# %% [markdown]
# ## Which model, and how sure are we?
#
# A *model* is a program that learns from rated reviews, and then rates others from their words
# alone. We kept some reviews back from every model, and the scores in this section come from those *test
# reviews*. There are two main scores:
#
# - **Accuracy** is the share of reviews that get exactly the right rating.
# - The **typical miss** is how far the model's estimate, which may be a fraction such as 4.3, lies
#   from the true rating, in the scale's own units. Large misses count extra.
#   [The lessons](../notebooks/) call it *soft RMSE*.
#
# Other test reviews would give slightly different scores. Each line below, and each pair of
# brackets, shows the *95% interval*: the range that this luck allows. “Majority class” ignores the
# text, and always guesses the commonest rating. The other names are methods that
# [the study's lessons](../notebooks/) explain.

# %%
estimates = results.estimates.set_axis(SCORES, axis=1)
title = "How accurate is each model?"
study.figure("leaderboard", plots.intervals(estimates[["accuracy"]], title, BASELINE, plots.PHONE))

# %%
seconds = {"CPU seconds to train": board["training seconds"]}
shortlist = list(dict.fromkeys([winner, *board.index[:TOP], BASELINE]))
show(estimates.assign(**seconds).loc[shortlist], ".0f")

# %% [markdown]
# The *stacked model* weighs the words and phrases of a review. An *encoder* is a neural network that
# has learned the language elsewhere, and reads words in their order. *Frozen* means that we use it as
# it comes. To save time, a frozen encoder skips the long reviews that the stacked model is sure of.

# %% [markdown] tags=["if:useful"]
# Some reviews are hard for every model, so intervals overlap even where one model is steadily
# better. We therefore compare two models on the same reviews, and say *clearly* only when luck is
# unlikely to explain the gap.

# %% tags=["if:useful"]
rivals = {name: model for name, model in results.models.items() if name != winner}
verdicts = test.changes(rivals, ours).map(lambda change: change.verdict).set_axis(SCORES, axis=1)
say(*(evaluation.place_among_rivals(verdicts[score]) for score in verdicts), lead=f"“{winner}”.")
if len(useful) < len(leads):
    say(evaluation.against_guess(leads, len(study.test)))

# %% [markdown] tags=["default-data"]
# So the encoder barely changes how often the rating is exact, but it makes the misses smaller. It is
# also far slower. For millions of reviews, take the stacked model alone, with the option `--fast`.

# %% [markdown]
# ## Where does it go wrong?
#
# Each row holds the test reviews of one true rating, spread over the ratings that the model gave
# them. The right answers lie on the diagonal.

# %%
study.figure("confusion", plots.confusion(test.truth, ours, "Which ratings does it confuse?"))

# %% [markdown] tags=["default-data"]
# Five stars are easy, and they are over half of all reviews. The other ratings are often taken for
# a neighbour: an angry review is recognised as unhappy, but is usually given two or three stars
# when its writer gave one. To find unhappy customers, look for a low estimate, not for one star.

# %% [markdown]
# These are its three worst misses. Ask whether you would have done better, since sometimes it is
# the stars that do not match the words.

# %%
worst = excerpts(study.test.assign(expected=ours.expected), TOP)
for miss in worst.assign(review=shortened(worst["review"], QUOTED_CHARACTERS)).itertuples():
    say(f"“{miss.review}”", lead=f"Rated {miss.rating:g}, estimated {miss.expected:.1f}:")

# %%
by_length = results.misses_by_length(list(dict.fromkeys([winner, STACKED, BASELINE])))

# %% [markdown] tags=["if:len(by_length)"]
# ### Can it read a short review?
#
# An average can hide the short reviews, so here is the typical miss at each length that has at least
# 20 test reviews. Lower is better.

# %% tags=["if:len(by_length)"]
show(by_length.rename_axis("length"), dict.fromkeys(by_length.columns[1:], ".2f"))

# %% [markdown]
# ### Does it know when it is unsure?
#
# With each rating the model says how sure it is, and gives a range that should hold the true rating
# at least nine times in ten.

# %%
confidence, right = ours.probabilities.max(axis=1), ours.likeliest == test.truth
covered = metrics.coverage(test.truth, ours)
share, width = np.average(covered.iloc[:, 1:], axis=0, weights=covered["reviews"])
say(
    f"On average it is {confidence.mean():.0%} sure, and it is right for {right.mean():.0%}.",
    f"Its range holds the truth for {share:.0%} of reviews, and spans {width:.1f} of the",
    f"{len(study.scale)} ratings on average.",
)

# %% [markdown] tags=["if:study.is_english"]
# ### Which ways of writing fool it?
#
# A review usually repeats its verdict, so a model can score well and still misread a sentence. We
# gave it 192 English sentences about all sorts of products, most of them tricky on purpose. Some
# deny something (*negation*), and some turn on a "but" (*contrast*). Half are praise and half are
# complaints, and here it need only tell which.

# %% tags=["if:study.is_english"]
kinds = evaluation.right_by_kind(results.records[winner].sentences)
sincere, kinds = kinds.pop(evaluation.SINCERE), kinds.sort_values(ascending=False, kind="stable")
study.figure("sentences", plots.shares_right(kinds, "Which kinds of sentence does it get?"))

# %% tags=["if:study.is_english"]
counting = evaluation.right_by_kind(results.records[STACKED].sentences)[evaluation.SINCERE]
practice = "Our model may have been taught with similar ones, which would flatter it."
say(
    f"Leaving out sarcasm, it gets {sincere:.0%}.",
    f"The stacked model alone gets {counting:.0%}." if winner != STACKED else "",
    "Each bar rests on only 16 sentences, which a language model wrote and labelled.",
    practice if winner == JOINED else "",
    "People's own may be harder.",
)
is_open = evaluation.left_open(results.records[winner].sentences)
say(
    f"We also gave it {len(is_open)} non-answers, such as “no comment”. For {is_open.sum()} of them its",
    "range reaches the middle of the scale, as it should.",
)
wrong = evaluation.marked(results.records[winner].sentences).query("not right")
for miss in wrong[wrong["kind"] == kinds.index[-1]].tail(1).itertuples():
    side = "Praise" if miss.praise else "A complaint"
    say(f"“{miss.text}”", lead=f"{side}, estimated {miss.expected:.1f}:")

# %% [markdown]
# ## Can it tell which reviews will be helpful?
#
# Many sites let readers vote on whether a review helped them. A new review has no votes yet, so
# another model predicts them from its text. That is only worth doing if it beats guesses that need
# no reading, such as "longer is better".

# %% tags=["unless:study.target"]
say("We cannot say, because this data has no votes, or too few.")

# %% tags=["if:study.target"]
contest, target = results.helpfulness(), study.target
say(
    f"We predict the {target.name}",
    "(the percentage of a review's voters who found it helpful)" if target.is_share else "",
    f"for {len(contest.rows):,} test {target.reviews()}. “Constant” gives them all the average.",
    f"“{LENGTH_WITH_STARS}” knows only how long a review is and how it was rated.",
    f"“{STACK}” reads the text, and the last row sees the stars as well.",
    "The correlation is 1 if prediction and votes rise in perfect step, and 0 if they are unrelated.",
)
shown = {name: contest.guesses[name] for name in (CONSTANT, LENGTH_WITH_STARS, STACK, WITH_STARS)}
scores = contest.judged_by("RMSE", "Pearson").table(shown)
show(scores.set_axis([f"typical miss, in {target.unit}", "correlation"], axis=1))
say(contest.verdict(), lead="The text alone, compared review by review.")

# %% tags=["if:study.target", "if:target.least > 1"]
voted = results.helpfulness(least=1)
pearson = voted.judged_by("Pearson").table({name: voted.guesses[name] for name in shown})
say(
    f"A few votes are mostly luck. On all {len(voted.rows):,} test reviews with any vote, its correlation",
    f"is {pearson.loc[STACK, 'Pearson']}, against {pearson.loc[LENGTH_WITH_STARS, 'Pearson']} for length with stars.",
)

# %% [markdown] tags=["default-data"]
# The gain is real but small. These reviews have only a count of helpful votes, and a few collect
# dozens for reasons that their text does not show.
# [Another run, on reviews of novels](08_helpfulness_amazon_books.ipynb), predicts the *percentage* of
# voters who found a review helpful.

# %% [markdown]
# ## What should we fix?
#
# We sort the reviews' complaints into *themes*, mostly from a catalogue of common faults. A
# theme's cost is what the average rating would gain without it, allowing for the other themes.

# %%
for place, fix in enumerate(fixes.itertuples(), 1):
    say(
        f"This comes up in {fix.share:.0%} of reviews, and costs {fix.stars_lost:.2g}",
        f"{'stars' if star == 'star' else 'points'} ({fix.stars_lost_low:.2g} to {fix.stars_lost_high:.2g}).",
        f"One customer wrote: “{fix.quote_1}”.",
        lead=f"{place}. “{fix.theme}”.",
    )
has_themes = results.has_brief and not study.run.fast
if not has_themes:
    say("This run did not look for themes. The command “reviewkit brief” does.")
elif fixes.empty:
    say("This run found no theme that clearly lowers the rating.")

# %% [markdown] tags=["if:has_themes"]
# The run also writes [the brief](../docs/brief.md), a page with the rest of the findings and with
# what it could not check.

# %% [markdown]
# ## What are the limits?
#
# - **One source.** The scores hold for reviews like these. Another shop, language or year may be
#   harder, and the intervals do not allow for that, nor for the luck of training.
# - **Stars are noisy.** People who write the same words give different ratings, so no model can
#   reach 100%. Where writers state their rating in the text, the models use it.
# - **Reading has limits.** An encoder sees at most the start and the end of a long review, and the
#   other models only count words and phrases.
# - **Many comparisons.** Two equally good models will seem to differ about one time in twenty.
# - **Votes are biased.** They depend on how many readers saw a review, as well as on how good it
#   is.
# - **A cost is not a promise.** An unhappy customer looks for faults, so a fix may gain less.
#
# ## Conclusion

# %%
blind, read = board.loc[[BASELINE, winner], "soft RMSE"]
if "typical miss" in useful:
    say(
        f"Reading the words cuts the typical miss from {blind:.2f} to {read:.2f}. Over all the test reviews, the",
        f"model's estimates average {ours.expected.mean():.2f}, and the true ratings {test.truth.mean():.2f}. Use it to",
        "sort reviews and to follow averages, but read a review yourself before you act on it alone.",
        lead="Ratings.",
    )
else:
    say(
        "We cannot show that the model misses by less than a guess. Check that the right",
        "columns were read, or try more reviews.",
        lead="Ratings.",
    )

# %% tags=["if:study.target"]
errors = scores.iloc[:, 0].map(lambda error: error.value)
gain = 1 - errors[STACK] / errors[LENGTH_WITH_STARS]
say(
    f"The text beats every simple guess, and takes {gain:.0%} off the typical miss of length with stars."
    if all(contest.beaten().values())
    else "The text alone is not clearly better than the best guess that needs no reading.",
    lead="Helpfulness.",
)

# %%
for theme in fixes["theme"][:1]:
    say(f"Read the reviews behind “{theme}”, the costliest complaint.", lead="First step.")

# %% [markdown]
# ## How was this measured?
#
# Each model learned from the *training* reviews, and its settings were chosen on separate
# *validation* reviews. It then learned from both, and was scored once on the test reviews. On large
# data, what a frozen encoder adds is learned from a sample. The intervals come from drawing the test
# reviews again at random, 1,000 times.

# %%
corpus, copies = study.corpus, len(study.corpus.reading.reviews) - len(study.reviews)
by_product = "A product's reviews all stay in one group, and the intervals draw whole products."
say(statement(corpus.reading), lead="The data.")
say(
    f"Repeated reviews removed: {copies:,}. That leaves {len(study.train):,} for training,",
    f"{len(study.validation):,} for validation and {len(study.test):,} for the test.",
    f"The split is {corpus.split.method}.",
    by_product if corpus.split.by_product else "",
    lead="The split.",
)

# %%
sampled = board.index[board["training rows"] < len(study.known)]
favourite = "it" if results.favourite == winner else f"“{results.favourite}”"
notes = ["The test reviews had no say in which model we recommend."]
if not study.run.quick:
    notes.append(f"On the validation reviews, {favourite} gave the best probabilities.")
if is_quick_version:
    notes.append("In this quick run the encoder read fewer training reviews than usual.")
if len(sampled):
    notes.append(f"To save time, {listed(sampled, quoted=True)} learned from a sample.")
say(*notes, lead="The choice.")

# %% [markdown]
# The file [results.csv](../data/results.csv) has more scores for every model.
