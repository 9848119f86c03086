"""A T5 network, fine-tuned to write headlines. Importing this needs PyTorch."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.progress import Job
from reviewkit.predictor.encoder.network import padded, pretrained
from reviewkit.predictor.encoder.tuning import descend

TOKENS_READ = 128  # The news is at an article's start, and time grows with every token.
TOKENS_WRITTEN = 40  # Room for a long headline.
AT_ONCE = 16  # Texts of like length, so that little is padding.
TASK = "summarize: "  # T5 is told its task before each text.
LEARNING_RATE = 5e-4  # T5 needs a higher one than BERT.
IGNORED = -100  # transformers' label for padding.
Weights = dict[str, Array]


class Writer:
    def __init__(self, name: str) -> None:
        self.network, self.tokenizer = pretrained(name, AutoModelForSeq2SeqLM)

    def write(self, texts: Sequence[str]) -> list[str]:
        rows, written = self.read([TASK + text for text in texts]), [""] * len(texts)
        batches = in_parts(np.argsort([len(row) for row in rows]), AT_ONCE)
        progress = Job()
        for done, batch in enumerate(batches, 1):
            ids, mask = padded([rows[i] for i in batch], self.tokenizer.pad_token_id)
            made = self.network.generate(
                input_ids=ids, attention_mask=mask, max_new_tokens=TOKENS_WRITTEN, do_sample=False
            )
            decoded = self.tokenizer.batch_decode(made, skip_special_tokens=True)
            for at, text in zip(batch, decoded, strict=True):
                written[at] = text.strip()
            progress.reach(done / len(batches))
        return written

    def fine_tune(self, texts: Sequence[str], answers: Sequence[str], passes: int) -> Weights:
        """Learn to write the answers. Gives the changed weights, which leave out the embeddings."""
        rows, wanted = self.read([TASK + text for text in texts]), self.read(answers)
        self.network.get_input_embeddings().requires_grad_(False)
        self.network.get_output_embeddings().requires_grad_(False)
        learning = {n: p for n, p in self.network.named_parameters() if p.requires_grad}

        def loss(batch: Array) -> torch.Tensor:
            ids, mask = padded([rows[i] for i in batch], self.tokenizer.pad_token_id)
            labels, _ = padded([wanted[i] for i in batch], IGNORED)
            return self.network(input_ids=ids, attention_mask=mask, labels=labels).loss

        groups = [{"params": list(learning.values()), "lr": LEARNING_RATE}]
        descend(groups, loss, np.array([len(row) for row in rows]), passes, deadline=math.inf)
        return {name: weight.detach().float().cpu().numpy() for name, weight in learning.items()}

    def load(self, weights: Weights) -> None:
        tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
        self.network.load_state_dict(tensors, strict=False)

    def read(self, texts: Sequence[str]) -> list[list[int]]:
        return self.tokenizer(list(texts), truncation=True, max_length=TOKENS_READ)["input_ids"]
