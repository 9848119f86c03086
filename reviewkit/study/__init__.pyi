# What the notebooks import. Each is loaded on first use.
from .display import check, meaning, recorded, say, show, show_figure
from .recommended import record_fine_tuned, record_helpfulness, record_joined
from .results import Results
from .study import (
    BASELINE,
    NOT_ENGLISH,
    Study,
    excerpts,
    sample,
    shortened,
    word_and_bigram_tfidf,
)
