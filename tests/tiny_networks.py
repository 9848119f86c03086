"""Untrained networks, small enough to train in a test. Importing this needs PyTorch."""

import torch
import transformers
from samples import made_up_reviews
from tiny_encoders import SPECIAL, word_tokenizer


def save_tokenizer(folder, texts):
    words = word_tokenizer(texts)
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, **SPECIAL).save_pretrained(folder)
    return words.get_vocab_size()


def tiny_encoder(folder):
    torch.manual_seed(0)
    size = save_tokenizer(folder, made_up_reviews()["text"].tolist())
    shape = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(
        vocab_size=size, num_labels=5, num_hidden_layers=2, max_position_embeddings=128, **shape
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
