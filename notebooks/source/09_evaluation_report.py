# %% [markdown]
# # Which model should we use, and how sure are we?
#
# This report holds every model of the study against reviews that none of them has seen.

# %%
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from reviewkit import plots, predictor
from reviewkit.data import documents, statement
from reviewkit.evaluation import (
    METRICS,
    SINCERE,
    STACK,
    Contest,
    Predictions,
    against_guess,
    by_votes,
    fit,
    listed,
    metrics,
    predict,
    right_by_kind,
    rmse,
    standing,
)
from reviewkit.findings import ranking
from reviewkit.study import (
    BASELINE,
    NOT_ENGLISH,
    Study,
    benchmarks,
    by_log_loss,
    excerpts,
    helpfulness_records,
    leaderboard,
    rating_records,
    recommended_among,
    record_recommended,
    results_csv,
    say,
    show,
    word_and_bigram_tfidf,
)

study = Study("09")
study.record(BASELINE, study.baseline)
target = study.target
if study.run.quick:  # The lessons were not run, so the recommended models are fitted here.
    record_recommended(study)
results = study.folder if study.run.quick else study.run.records

# %%
records = rating_records(results)
ranked = by_log_loss(records, study.validation["rating"].to_numpy())
winner = recommended_among(records) or ranked.index[0]  # No test row has a say.

test = study.scorer(study.test)
models = {name: record.test for name, record in records.items()}
board, estimates = leaderboard(records, test), test.table(models)
rivals = {name: models[name] for name in board.index if name != winner}
(study.folder / "results.csv").write_text(results_csv(records, test, winner), encoding="utf-8")
low, high = study.scale[[0, -1]]

# %%
beats_baseline = test.differences(models[winner], models[BASELINE])
useful = any(difference.verdict == "better" for difference in beats_baseline.values())
best = "it had" if ranked.index[0] == winner else f"“{ranked.index[0]}” had"
if rivals:
    say(
        f"The data is “{study.corpus.reading.name}”. We tried {len(models)} ways to predict a rating.",
        "This one" if useful else f"“{winner}”",
        f"is what reviewkit train gives, and {best} the best probabilities on the validation reviews.",
        f"On {len(study.test):,} reviews that it had never seen, it gives the exact rating for",
        f"{estimates.loc[winner, 'accuracy']}. Always guessing {models[BASELINE].likeliest[0]:g} is right",
        f"for {board.loc[BASELINE, 'accuracy']:.1%}.",
        f"The model is within one step for {board.loc[winner, 'within one step']:.1%}."
        * (len(study.scale) > 3),
        f"On the scale of {low:g} to {high:g}, its typical",
        f"error (soft RMSE) is {estimates.loc[winner, 'soft RMSE']}, against",
        f"{board.loc[BASELINE, 'soft RMSE']:.3f} for ignoring the text. Brackets hold 95% intervals.",
        against_guess(beats_baseline, len(study.test)),
        lead=f"Use “{winner}”."
        if useful
        else "Use none: the chosen model is not clearly better than a guess.",
    )

# %%
if rivals:
    changes = test.changes(rivals, models[winner])
    verdicts = changes.map(lambda difference: difference.verdict)
    clear = [metric for metric in verdicts if (verdicts[metric] == "worse").all()]
    answer = ["Not over every rival.", f"Only in {listed(clear)}.", "Yes, for this training run."][
        len(clear)
    ]
    say(answer, *(standing(verdicts[metric]) for metric in verdicts), lead="Is its lead real?")
else:
    say(
        "No other notebook has recorded a model yet. Run them, or run make, and then this one again."
    )

# %%
recalls = metrics.per_rating(test.truth, models[winner])["recall"]
say(
    f"It finds {recalls.max():.0%} of the reviews rated {recalls.idxmax():g}, and",
    f"{recalls.min():.0%} of those rated {recalls.idxmin():g}.",
    lead="Where it is strong and weak.",
)

# %%
guesses = helpfulness_records(results)
if target and guesses:
    contest = Contest.of(target, study.test, guesses, study.scorer)
    error, _, order = contest.scorer.estimates(contest.guesses[STACK]).values()
    say(
        f"Predicting the {target.name} from the text misses by {error} {target.unit} in RMSE, against",
        f"{rmse(contest.scorer.truth, contest.guesses['Constant']):.2f} for a constant. Its",
        f"rank correlation with the votes is {order}.",
        contest.verdict(),
        lead="Helpfulness.",
    )
else:
    why = "notebook 08 has not been run" if target else "this data has no votes, or too few"
    say(f"It was not measured, because {why}.", lead="Helpfulness.")

# %%
if not study.is_english:
    say(NOT_ENGLISH, lead="Language.")
say(statement(study.corpus.reading), lead="The data.")

# %% [markdown]
# ## How was this measured?
#
# Each model learned from the training reviews, and its settings were chosen on the validation
# reviews. Then each was refitted on both sets. No choice in these notebooks uses the test reviews.
# The *winner* below is the model that we recommend, and the tables show whether it earns that.
# Probabilities are judged by *log loss*, which rewards a high probability on the true rating.
#
# - **Accuracy** is the share of reviews whose rating is predicted exactly.
# - **Soft RMSE** is the root mean squared error of the *expected rating*: the mean of the ratings,
#   weighted by the model's probabilities. It is in the scale's own units, and a far miss costs more
#   than a near one. An SVM gives no probabilities, so it is scored on whole ratings, which counts
#   against it. Linear regression is scored on the number that it gives.
# - A **95% interval** comes from drawing the test set again, with replacement, 1,000 times.

# %%
corpus = study.corpus
unused = corpus.reading.dropped | {"a copy": len(corpus.reading.reviews) - len(study.reviews)}
reasons = listed(f"{reason} ({count:,})" for reason, count in unused.items() if count)
say(
    f"The data has {corpus.reading.rows_read:,} rows. Left out: {reasons}.",
    f"That leaves {len(study.reviews):,} reviews: {len(study.train):,} train, {len(study.validation):,} validation and",
    f"{len(study.test):,} test. The split is {corpus.split.method}.",
    f"No product is on two sides, and the intervals draw whole products, of which the test set has {len(set(test.groups)):,}."
    if corpus.split.by_product
    else "The intervals draw single reviews.",
)

# %% [markdown]
# ## The leaderboard

# %%
title = "How well does each model predict the test reviews?"
study.figure("leaderboard", plots.intervals(estimates.loc[board.index], title, BASELINE))

# %% [markdown]
# Some reviews are hard for every model, so these intervals overlap even where one model is reliably
# better. The fair test is the *paired difference*, on the same reviews. A model is better or worse
# than the winner only when that interval excludes zero.

# %%
if rivals:
    study.figure(
        "differences", plots.intervals(changes, f"How do the others differ from “{winner}”?")
    )
    show(estimates.loc[board.index].join(changes.add_prefix("difference in ")))

# %% [markdown] tags=["default-data"]
# With this many reviews the encoder adds little to the stack's accuracy, but it clearly cuts the
# size of the errors. The network comes next, then the three best linear models, level with each
# other in accuracy. Single trees do badly.

# %% [markdown]
# Other scores, for other needs. *MAE* is the mean distance from the true rating. *Macro-F1* counts
# every rating equally, however rare. *Quadratic kappa* is agreement, where 0 is chance and 1 is
# perfect, with far misses weighing most. *Calibration error* is explained below. A dash marks a
# model that gives no probabilities.

# %%
others = ["MAE", "within one step", "macro-F1", "quadratic kappa", "log loss", "calibration error"]
show(board[[*others, "training rows"]])
leaders = {
    m: board[m].idxmax() if METRICS[m].higher_is_better else board[m].idxmin() for m in others
}
if lost := [
    f"{m} (“{name}”)" for m, name in leaders.items() if board.loc[name, m] != board.loc[winner, m]
]:
    say(f"The winner does not have the best figure in {listed(lost)}.")
if sampled := list(board.index[board["training rows"] < len(study.known)]):
    say(f"Trained on a sample, to save time: {listed(sampled, quoted=True)}.")

# %% [markdown]
# ## What does accuracy cost in time?
#
# The time covers everything from raw text to a fitted model, summed over the cores that it uses,
# but not the search for settings or any time on a GPU.

# %%
title = "What does accuracy cost in training time?"
marked = {name: f"{name} (a sample)" for name in sampled}
points = estimates["accuracy"].rename(marked), board["training seconds"].rename(marked)
figure = plots.accuracy_against(*points, "training from raw text, in CPU seconds", title, BASELINE)
study.figure("accuracy_against_time", figure)

# %%
seconds = board["training seconds"]
say(
    f"The winner trains in {seconds[winner]:.1f} seconds. The longest time is {seconds.max():.1f}, for “{seconds.idxmax()}”."
)

# %% [markdown]
# ## Where does the winner go wrong?
#
# Each row holds the test reviews of one true rating, spread over the ratings predicted for them.

# %%
title = "Which ratings does the winner confuse?"
study.figure("confusion", plots.confusion(test.truth, models[winner], title))

# %% [markdown]
# Overall accuracy is mostly the accuracy on the commonest ratings, so it can be high while others
# are rarely found. A rating's *recall* is the share of its reviews that are predicted exactly.

# %%
title = "How often does the winner get each rating right?"
study.figure("recall", plots.recall(test.truth, models[winner], title))

# %%
right, middle = models[winner].likeliest == test.truth, ~np.isin(test.truth, [low, high])
if middle.any():
    ends = listed(
        f"{r:.0%} of the reviews rated {k:g}" for k, r in recalls[[low, high]].dropna().items()
    )
    say(
        f"At the ends of the scale it finds {ends}. In between it finds {right[middle].mean():.0%}."
    )

# %% [markdown] tags=["default-data"]
# One and two stars are seldom found exactly. Such reviews are rare and read much like their
# neighbours. To find unhappy customers, add up the probabilities of the low ratings, as
# [notebook 07](07_stacked_model.ipynb) does.

# %% [markdown]
# ## Can its probabilities be trusted?
#
# A model is *calibrated* if, of the times that it is 70% sure, it is right 70% of the time. Dots
# below the line are overconfidence. The *calibration error* is the mean distance from the line,
# over all reviews.

# %%
title = "Is the winner as sure as it should be?"
study.figure("calibration", plots.calibration(test.truth, models[winner], title))

# %%
say(
    f"On average it is {models[winner].probabilities.max(axis=1).mean():.1%} sure and {right.mean():.1%}",
    f"right. Its calibration error is {board.loc[winner, 'calibration error']:.3f}.",
)

# %%
if models[winner].ranges is not None:
    covered = metrics.coverage(test.truth, models[winner])
    share, width = np.average(covered.iloc[:, 1:], axis=0, weights=covered["reviews"])
    say(
        f"Its 90% range holds the true rating for {share:.1%} of the test reviews, and spans {width:.1f}",
        f"ratings on average. It covers the reviews rated {covered['covered'].idxmin():g} least often:",
        f"{covered['covered'].min():.0%}.",
    )

# %% [markdown]
# ## Do length and titles matter?
#
# Here are the test reviews in up to four groups, by their number of words. Each group has its own
# mix of ratings, so read the winner's accuracy against the majority class's in the same row.

# %%
lengths = study.test["text"].str.split().str.len().to_numpy()
quarters = np.searchsorted(np.quantile(lengths, [0.25, 0.5, 0.75]), lengths)
by_length = {}
for rows in (quarters == quarter for quarter in np.unique(quarters)):
    by_length[f"{lengths[rows].min():,} to {lengths[rows].max():,} words"] = {
        "reviews": rows.sum(),
        **test.subset(rows).estimates(models[winner][rows]),
        "majority class's accuracy": metrics.accuracy(test.truth[rows], models[BASELINE][rows]),
    }
show(pd.DataFrame.from_dict(by_length, orient="index"), ".1%")

# %%
if "title" in study.reviews:
    titles = {"with titles": models[winner], "without titles": records[winner].test_without_titles}
    say("The models read each review's title too. Here is the same winner, shown only the texts.")
    show(test.table(titles))
    say(test.compare(titles, "without titles", "with titles"))
else:
    say("This data has no titles, so every score is from the text alone.")

# %% [markdown]
# ## Its worst errors
#
# These test reviews have the expected ratings furthest from the truth. Ask of each whether you
# would have done better: sometimes it is the stars that do not match the words.

# %%
show(
    excerpts(study.test.assign(expected=models[winner].expected), 6),
    {"rating": "g", "expected": ".1f"},
)

# %% [markdown]
# ## Does it read a sentence as a person does?
#
# Most reviews repeat their verdict several times, so a model can score well without following any
# one sentence. Here each model gets 160 single sentences in English, about many kinds of product,
# in the manner of CheckList (Ribeiro et al. 2020). A language model wrote and labelled them for this
# project, and no model here has learned from them.
#
# Each kind has 8 that praise and 8 that complain. A model is right if its expected rating is on
# that side of the middle of the scale, so a constant gets half.

# %%
kinds = pd.DataFrame({name: right_by_kind(record.sentences) for name, record in records.items()}).T
kinds = kinds.sort_values(SINCERE, ascending=False, kind="stable")
study.figure(
    "sentences", plots.shares_right(kinds, "How many single sentences does each model get?")
)

# %%
sincere = kinds.loc[winner].drop([SINCERE, "sarcasm"])
say(
    f"Sarcasm aside, the winner gets {kinds.loc[winner, SINCERE]:.0%}. Its weakest kind is",
    f"{sincere.idxmin()}, with {sincere.min():.0%}. Of the sarcastic ones it gets",
    f"{kinds.loc[winner, 'sarcasm']:.0%}. One sentence is 6 points of a kind, so small gaps mean little.",
)

# %% [markdown] tags=["default-data"]
# The models that count words have met only clothing, and few do much better than a guess. The
# encoder knows words that these reviews never use, and has had practice sentences of most of these
# kinds. Those came from the same language model as the test, so people's own may be harder.

# %% [markdown]
# ## Would a careless split flatter the score?
#
# The usual shortcut is to leave the copies in and split at random. A model can then meet a test
# review's copy, or other reviews of its product, in training. We measure the effect with one fixed
# model, logistic regression on the TF-IDF of words and bigrams, scored on our test reviews both
# times:
#
# - **Our split** trains it on train and validation.
# - **A random split** trains it on as many rows, drawn at random from the whole file with its
#   copies in. The test reviews are scored a fifth at a time, and only that fifth is kept out of the
#   draw.

# %%
everything = corpus.reading.reviews
vectorizer = make_pipeline(*word_and_bigram_tfidf())
X = vectorizer.fit_transform(documents(everything))  # Shared by both, and blind to the ratings.
scale = np.unique(everything["rating"])


def trained_on(rows: pd.Index, scored: pd.Index) -> Predictions:
    model = LogisticRegression(C=3, solver="newton-cg")
    return predict(fit(model, X[rows], everything["rating"][rows], scale), X[scored], scale)


# %%
random = np.random.default_rng(0)
fifths = random.permutation(len(study.test)) % 5
likeliest, mean = np.zeros((2, len(study.test)))
for fifth in (fifths == number for number in range(5)):
    scored = study.test.index[fifth]
    drawn = random.choice(everything.index.difference(scored), len(study.known), replace=False)
    part = trained_on(pd.Index(drawn), scored)
    likeliest[fifth], mean[fifth] = part.likeliest, part.expected

# %%
splits = {"our split": trained_on(study.known.index, study.test.index)}
splits["a random split"] = Predictions(scale, likeliest, mean)
show(test.table(splits))
say(test.compare(splits, "a random split", "our split"))
say(
    f"Copies removed from this data: {len(everything) - len(study.reviews):,} of {len(everything):,} reviews."
)

# %% [markdown] tags=["default-data"]
# Here the shortcut would have cost nothing: there are few copies, and one dress is praised in the
# same words as the next. Data with many copies, or a few products that everyone loves or hates, has
# more to lose.

# %% [markdown]
# ## How does it do on other data, against fastText?
#
# This section is *recorded* from `make benchmark`, and does not change with your data. The default
# model ran on six public corpora, without titles. It had one set of defaults, chosen on their
# validation reviews. Its peers are fastText, and scikit-learn's logistic regression on TF-IDF. Both
# were tuned on each corpus.

# %%
show(benchmarks.ratings.corpora())

# %% [markdown]
# Each cell holds the test accuracy, then the soft RMSE.

# %%
show(benchmarks.ratings.scores())

# %%
title = "Recorded: how far is the default model ahead of the better peer?"
study.figure("peers", plots.intervals(benchmarks.ratings.leads(), title))
margins, race = benchmarks.ratings.margins(), benchmarks.ratings.table("race").set_index("system")
ratios = race.loc[predictor.STACKED] / race.loc["fastText"]
say(
    f"On average it gains {margins['points'].mean():.1f} points of accuracy, and its soft RMSE is",
    f"{margins['share'].mean():.1%} lower. In a race on the largest corpus, the stack alone takes {ratios['fit_seconds']:.1f} times",
    f"as long as fastText to train, and scores {ratios['test_reviews_per_second']:.1f} times as fast.",
)

# %% [markdown]
# Here are its probabilities and 90% ranges on the same test reviews. The least covered rating is
# among those with at least 100 of them.

# %%
show(benchmarks.ratings.reliability())

# %% [markdown]
# And here is the cost on one core: the time to train, the reviews scored each second, and the peak
# memory. These are single runs on a shared machine, where a time can vary by half, so they differ
# from the race above.

# %%
show(benchmarks.ratings.costs())

# %% [markdown]
# ## What does the best accuracy cost?
#
# This section is *recorded* too. The fine-tuned encoder of [notebook 06](06_neural_networks.ipynb)
# also learns from the reviews, and nlptown is a ready-made encoder that needs no training. With the extra
# `transformer`, `make ENCODER=intfloat/e5-small-v2` puts ours on the leaderboard above. Up is more
# accurate, and right is faster.

# %%
title = "Recorded on the clothing reviews, without titles: accuracy against speed"
label = "reviews scored a second, on one thread"
study.figure("speed", plots.accuracy_against(*benchmarks.encoders.speeds(), label, title, BASELINE))
show(benchmarks.encoders.scores())

# %% [markdown]
# ## Can helpfulness be predicted?
#
# [Notebook 08](08_helpfulness.ipynb) explains the models. “Constant”, “Length” and “Stars” need no
# reading, and “Stacked model + stars” reads the stars as well as the text. A verdict uses paired
# differences, which are far narrower than the intervals. Pearson and Spearman are correlations with
# the truth, from −1 to 1; Spearman looks only at the order.

# %%
if target and guesses:
    say(f"These are scores for the {target.name} of {len(contest.rows):,} test {target.reviews()}.")
    show(contest.table())
    say(contest.verdict(), lead="The stacked model, in RMSE.")
    if target.is_share:
        say(
            "Few votes make a noisy truth. The ceiling is what knowing the true shares would score."
        )
        show(by_votes(target, study.test, guesses, study.scorer))
else:
    say(f"It was not measured, because {why}.")

# %%
if target and guesses:
    if (orders := ranking.within_products(target, study.test, guesses[STACK])) is not None:
        say(
            "Here is how well it orders the reviews of one product, and its lead over simple orders."
        )
        show(orders)
    if (buried := ranking.criticism(study.test, guesses[STACK], study.scale)) is not None:
        say(
            "An order can bury criticism. Here is each product's top five, chosen in several ways.",
            "“Show these first” always holds the most helpful favourable and critical reviews.",
        )
        show(buried)

# %% [markdown]
# ### The percentage task, as recorded on amazon-books
#
# These results are *recorded* from `make benchmark`, and do not change with your data. They are for
# the percentage of voters who found a review helpful, on test reviews with five or more votes. To
# run this task live on a small set, with wide intervals, use `make DATA=amazon-instruments`.

# %%
show(benchmarks.helpfulness.ladder())

# %%
title = "Recorded on amazon-books: is the predicted percentage right on average?"
study.figure(
    "recorded_tenths", plots.tenths(benchmarks.helpfulness.books("tenths"), "percentage", title)
)

# %% [markdown]
# Here is the stacked model at each number of votes, above the ceiling that chance sets. Then come
# all the recorded corpora with votes; on those without totals it predicts the count.

# %%
show(benchmarks.helpfulness.ceilings())
show(benchmarks.helpfulness.verdicts().drop(columns="worst tenth"))

# %% [markdown]
# On amazon-books, ranking by predicted helpfulness alone buried the critical reviews.
# `reviewkit.show_first` always keeps the most helpful one.

# %%
show(benchmarks.helpfulness.criticism())

# %% [markdown]
# ## Limits
#
# - **One source.** The scores hold for reviews like these. Another shop, language or period may be
#   harder, and the intervals do not cover that.
# - **One split, one seed.** The intervals show the luck of the test sample, not the luck of
#   training.
# - **Many comparisons.** About one in twenty between equal models will look clear by chance.
# - **Stars are noisy.** People who write the same words give different ratings, so no model can
#   reach 100%. [Notebook 07](07_stacked_model.ipynb) counts the plain contradictions, but we have
#   not measured where the ceiling is.
# - **Some writers state their rating** in the text, as in "7/10". Models use that, and would score
#   lower without it.
# - **Reading has limits.** The encoder sees about the first and last 50 words of a review, and the
#   other models only count words and phrases. Sarcasm fools them all.
# - **Votes are biased.** They depend on how many readers saw a review, as well as on how good it
#   is.
