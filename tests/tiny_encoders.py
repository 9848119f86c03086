"""An untrained BERT, small enough for any test. Making it needs no PyTorch and no network."""

import json

import numpy as np
import safetensors.numpy
from samples import made_up_reviews
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

SPECIAL = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "eos_token": "[SEP]"}
WIDTH, LAYERS = 32, 3
MATRICES = "attention.self.query attention.self.key attention.self.value attention.output.dense"
MATRICES += " intermediate.dense output.dense"


def word_tokenizer(texts):
    words = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    words.normalizer, words.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    words.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=[*SPECIAL.values()]))
    words.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return words


def tiny_bert(folder):
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = word_tokenizer([*made_up_reviews()["text"], "impeccable"])
    tokenizer.save(str(folder / "tokenizer.json"))
    random = np.random.default_rng(0)
    sizes = {"word": tokenizer.get_vocab_size(), "position": 128, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(
            0, 1 if name == "word" else 0.1, shape
        )
        for name, size in sizes.items()
        for shape in [(size, WIDTH)]
    }
    norms = ["embeddings.LayerNorm"]
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        for name in MATRICES.split():
            weights[f"{layer}.{name}.weight"] = random.normal(0, 0.1, (WIDTH, WIDTH))
            weights[f"{layer}.{name}.bias"] = random.normal(0, 0.1, WIDTH)
    for name in norms:
        weights |= {f"{name}.weight": np.ones(WIDTH), f"{name}.bias": np.zeros(WIDTH)}
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    safetensors.numpy.save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_act": "gelu", "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": LAYERS}))
    return str(folder)
