# What the notebooks import. Each is loaded on first use.
from . import benchmarks
from .display import say, show, show_figure, show_source
from .leaderboard import by_log_loss, leaderboard, results_csv
from .recommended import (
    recommended_among,
    record_fine_tuned,
    record_joined,
    record_recommended,
)
from .records import helpfulness_records, rating_records, save_helpfulness
from .study import (
    BASELINE,
    NOT_ENGLISH,
    Study,
    excerpts,
    sample,
    shortened,
    word_and_bigram_tfidf,
)
