"""Untrained networks, small enough to train in a test. Importing this needs PyTorch."""

import torch
import transformers
from samples import made_up_reviews
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

SPECIAL = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "eos_token": "[SEP]"}


def save_tokenizer(folder, texts):
    words = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    words.normalizer, words.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    words.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=[*SPECIAL.values()]))
    words.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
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
