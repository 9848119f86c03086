"""The ready-made model that most people would reach for. It learns nothing from the corpus."""

import numpy as np
import torch
from sklearn.base import BaseEstimator
from transformers import AutoModelForSequenceClassification

from reviewkit.data.arrays import in_parts
from reviewkit.predictor.encoder.network import padded, pretrained

NAME = "nlptown/bert-base-multilingual-uncased-sentiment"
TOKENS, BATCH = 256, 16


class Nlptown(BaseEstimator):
    """It runs in the same precision as our encoder, in batches sorted by length."""

    classes_ = np.arange(5)

    def __init__(self) -> None:
        self.network, self.tokenizer = pretrained(NAME, AutoModelForSequenceClassification)

    @torch.no_grad()
    def predict_proba(self, texts: list[str]) -> np.ndarray:
        rows = self.tokenizer(texts, truncation=True, max_length=TOKENS)["input_ids"]
        order, found = np.argsort([len(ids) for ids in rows]), np.zeros((len(texts), 5))
        for batch in in_parts(order, BATCH):
            ids, mask = padded([rows[i] for i in batch], self.tokenizer.pad_token_id)
            logits = self.network(input_ids=ids, attention_mask=mask).logits
            found[batch] = logits.float().softmax(dim=1).numpy(force=True)
        return found
