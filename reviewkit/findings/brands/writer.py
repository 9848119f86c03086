"""A network that writes: a translator as it comes, or a T5 fine-tuned to write headlines."""

import math
from collections.abc import Sequence

import numpy as np
import safetensors.torch
import torch
from transformers import AutoModelForSeq2SeqLM

from reviewkit.data.arrays import Array, in_parts
from reviewkit.data.progress import Progress
from reviewkit.predictor.encoder.descent import descend
from reviewkit.predictor.encoder.network import padded
from reviewkit.predictor.encoder.pretrained import pretrained

READ, BATCH = 128, 16  # Tokens of each text; texts at once.
RATE = 5e-4
IGNORED = -100  # transformers' label for padding.


class Writer:
    """`prefix` goes before each text. T5 needs one, to know its task."""

    def __init__(self, name: str, prefix: str = "") -> None:
        self.network, self.tokenizer = pretrained(name, AutoModelForSeq2SeqLM)
        self.prefix = prefix

    def write(self, texts: Sequence[str], most: int = READ, **settings: int) -> list[str]:
        """At most `most` tokens for each text."""
        rows, written = self.read([self.prefix + text for text in texts]), [""] * len(texts)
        batches = in_parts(np.argsort([len(row) for row in rows]), BATCH)
        progress = Progress("Writing: batch")
        for done, batch in enumerate(batches, 1):
            ids, mask = padded([rows[i] for i in batch], self.tokenizer.pad_token_id)
            made = self.network.generate(
                input_ids=ids, attention_mask=mask, max_new_tokens=most, do_sample=False, **settings
            )
            for at, text in zip(
                batch, self.tokenizer.batch_decode(made, skip_special_tokens=True), strict=True
            ):
                written[at] = text.strip()
            progress.count(done, len(batches))
        return written

    def fine_tune(self, texts: Sequence[str], answers: Sequence[str], passes: int) -> bytes:
        """Learn to write the answers. Gives the changed weights as safetensors, for `load`."""
        rows, wanted = self.read([self.prefix + text for text in texts]), self.read(answers)
        self.network.get_input_embeddings().requires_grad_(False)
        self.network.get_output_embeddings().requires_grad_(False)
        learning = {n: p for n, p in self.network.named_parameters() if p.requires_grad}

        def loss(batch: Array) -> torch.Tensor:
            ids, mask = padded([rows[i] for i in batch], self.tokenizer.pad_token_id)
            labels, _ = padded([wanted[i] for i in batch], IGNORED)
            return self.network(input_ids=ids, attention_mask=mask, labels=labels).loss

        groups = [{"params": list(learning.values()), "lr": RATE}]
        descend(groups, loss, np.array([len(row) for row in rows]), passes, deadline=math.inf)
        return safetensors.torch.save({name: p.detach().cpu() for name, p in learning.items()})

    def load(self, weights: bytes) -> None:
        self.network.load_state_dict(safetensors.torch.load(weights), strict=False)

    def read(self, texts: Sequence[str]) -> list[list[int]]:
        if not len(texts):
            return []
        return self.tokenizer(list(texts), truncation=True, max_length=READ)["input_ids"]
