"""Notebook 03's grid of data set sizes, on a corpus that is large enough for all of them."""

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from benchmarks.corpora import corpus_named
from benchmarks.systems import SYSTEMS
from reviewkit.evaluation.sizes import size_grid


def sizes(source: str) -> pd.DataFrame:
    corpus, system = corpus_named(source), SYSTEMS["Naive Bayes"]
    model = clone(system.model).set_params(**system.tune(corpus))
    counts = clone(make_pipeline(*system.steps)).fit_transform(corpus.known["text"])
    grid = size_grid(model, counts, np.searchsorted(corpus.scale, corpus.known["rating"]))
    return grid.assign(corpus=corpus.reading.name)[["corpus", *grid]]
