"""fastText as a scikit-learn classifier over raw texts."""

import re
import tempfile
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

MARK = re.compile(r"([^\w\s'])")


class FastText(ClassifierMixin, BaseEstimator):
    """Words and bigrams in 10 dimensions, on one thread. Labels are whole numbers."""

    def __init__(self, rate: float = 0.1, epochs: int = 5) -> None:
        self.rate = rate
        self.epochs = epochs

    def fit(self, X: list[str], y: Any) -> Self:
        import fasttext

        self.classes_ = np.unique(y)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "train.txt")
            # fastText reads in file order, so a file sorted by rating would handicap it.
            order = np.random.default_rng(0).permutation(len(X))
            lines = (f"__label__{y[row]} {normalised(X[row])}\n" for row in order)
            path.write_text("".join(lines), encoding="utf-8")
            self.model_ = fasttext.train_supervised(
                str(path),
                lr=self.rate,
                epoch=self.epochs,
                dim=10,
                wordNgrams=2,
                thread=1,
                verbose=0,
            )
        return self

    def predict_proba(self, X: list[str]) -> np.ndarray:
        labels, chances = self.model_.predict([normalised(text) for text in X], k=-1)
        columns = {f"__label__{label}": column for column, label in enumerate(self.classes_)}
        order = np.array([[columns[label] for label in row] for row in labels]).argsort(axis=1)
        ordered = np.take_along_axis(np.array(chances, dtype=float), order, axis=1)
        return ordered / ordered.sum(axis=1, keepdims=True)


def normalised(text: str) -> str:
    """Lower case, on one line, with spaces round the punctuation and no word like a label."""
    return " ".join(MARK.split(text.lower())).replace("\n", " ").replace("__label__", " ")
