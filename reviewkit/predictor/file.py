"""The model file: a zip of JSON and plain arrays. `docs/model-file.md` gives the format."""

import io
import json
import math
import zipfile
import zlib
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from reviewkit.data.arrays import Array
from reviewkit.data.errors import DataError
from reviewkit.data.writing import typed_path, whole_or_nothing
from reviewkit.predictor import old_formats as old
from reviewkit.predictor.encoder import extra
from reviewkit.predictor.encoder.frozen import FrozenNetwork
from reviewkit.predictor.encoder.scoring import Encoder, Head, trusting
from reviewkit.predictor.helpfulness.scoring import HelpfulnessScorer, TopLayer
from reviewkit.predictor.model import JOINED, Model, learned
from reviewkit.predictor.ranges import Ranges
from reviewkit.predictor.stack.phrase_table import PhraseTable
from reviewkit.predictor.stack.scopes import opening
from reviewkit.predictor.stack.scoring import Stack
from reviewkit.predictor.stack.terms import Terms
from reviewkit.text.tokenizer import Tokenizer

FORMAT = 6
FROZEN, TUNED = "frozen mean of tokens", "mean of tokens"
KINDS = {
    "tokenizer": ["tables"],
    "rating": ["term weights"],
    "helpfulness": ["term weights and surface"],
    "encoder": [TUNED, FROZEN],
    "memory": ["hashes"],
}
# Far above any real model, so that a crafted file cannot fill the memory.
MOST_BYTES, MOST_JSON_BYTES, MOST_ENCODER_BYTES = 500_000_000, 30_000_000, 4_000_000_000
ENCODER_FILES = ["config.json", "tokenizer.json", "weights.safetensors"]
RATING_ARRAYS = ["base_rates", "weights", "length_weights", "biases"]
HEAD_ARRAYS = ["centre", "spread", "directions", "weights", "biases"]
TABLES = ["emoji", "spellings", "characters"]


def save_model(model: Model, path: Path) -> None:
    stack, helpfulness = model.stack, model.helpfulness
    members: dict[str, Any] = {
        f"tokenizer/{name}": getattr(stack.tokenizer, name) for name in TABLES
    }
    members |= term_members("rating", stack.terms)
    members |= {f"rating/{name}": getattr(stack, name) for name in RATING_ARRAYS}
    members["rating/ranges"] = vars(stack.ranges)
    if helpfulness:
        members |= term_members("helpfulness", helpfulness.terms)
        members |= {
            "helpfulness/weights": helpfulness.weights,
            "helpfulness/means": helpfulness.means,
        }
        members |= {
            f"helpfulness/surface_{name}": array for name, array in vars(helpfulness.top).items()
        }
    assert model.memory is not None
    members["memory/hashes"] = model.memory
    if model.encoder:
        members |= encoder_members(model.encoder)
    parts = dict.fromkeys(name.split("/")[0] for name in members)
    manifest = {
        "application": "reviewkit",
        "format": FORMAT,
        "parts": {
            part: {"kind": KINDS[part][part == "encoder" and model.name == JOINED]}
            for part in parts
        },
        "scale": stack.scale.tolist(),
        "ends": model.ends,
        "held_out": model.held_out,
        "languages": model.census,
    }
    with whole_or_nothing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, value in ({"manifest": manifest} | members).items():
            if isinstance(value, bytes):
                archive.writestr(zipfile.ZipInfo(name), value)  # Weights hardly shrink.
                continue
            if isinstance(value, np.ndarray):
                np.save(content := io.BytesIO(), value, allow_pickle=False)
                name, data = f"{name}.npy", content.getvalue()
            else:
                name, data = f"{name}.json", json.dumps(value, allow_nan=False).encode()
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def open_model(path: str | Path, fast: bool = False) -> Model:
    """The model in a file from `reviewkit train`. With `fast`, only its stacked model.

    Opening one runs no code from it.
    """
    path = typed_path(path)
    foreign = DataError(
        f"{path.name} is not a reviewkit model file. Make one with `reviewkit train`."
    )
    try:
        with path.open("rb") as stream:
            if stream.read(2) != b"PK":
                raise foreign
            with zipfile.ZipFile(stream) as archive:
                members = Members(archive)
                manifest = members.json("manifest") if "manifest.json" in archive.namelist() else {}
                if not isinstance(manifest, dict) or manifest.get("application") != "reviewkit":
                    raise foreign
                if manifest["format"] > FORMAT or any(
                    about["kind"] not in KINDS.get(part, [])
                    for part, about in manifest["parts"].items()
                ):
                    raise DataError(
                        f"{path.name} is from a newer reviewkit than this one. Upgrade reviewkit."
                    )
                return checked(parts_of(old.with_defaults(manifest), members, fast))
    except DataError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise DataError(f"Cannot open {path}: {error.strerror}.") from None
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, AssertionError),
        *(LookupError, ValueError, TypeError, AttributeError, ArithmeticError, SyntaxError),
    ):
        raise DataError(
            f"{path.name} is damaged or cut off. Copy it again, or train a new one."
        ) from None


def has_encoder(path: Path) -> bool:
    """Whether there is a model file at this path that holds one."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "encoder/top.npy" in archive.namelist()
    return False


class Members:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        sizes = [(entry.filename, entry.file_size) for entry in archive.infolist()]
        weights = sum(size for name, size in sizes if name == "encoder/weights.safetensors")
        require(weights <= MOST_ENCODER_BYTES and sum(n for _, n in sizes) - weights <= MOST_BYTES)

    def json(self, name: str) -> Any:
        require(self.archive.getinfo(f"{name}.json").file_size <= MOST_JSON_BYTES)
        return json.loads(self.archive.read(f"{name}.json"))

    def array(self, name: str) -> Array:
        stream = io.BytesIO(self.archive.read(f"{name}.npy"))
        np.lib.format.read_magic(stream)
        shape, _, kind = np.lib.format.read_array_header_1_0(stream)
        require(kind.kind in "if" and math.prod(shape) * kind.itemsize <= MOST_BYTES)
        stream.seek(0)
        array = np.load(stream, allow_pickle=False)
        require(not np.isnan(array).any())
        return array

    def terms(self, part: str) -> Terms:
        about = self.json(f"{part}/terms")
        require(about["longest"] in (2, 3))
        terms = Terms(about["longest"], negation=True, scopes=(opening,))
        terms.set_words(about["words"], about.get("faults", []))
        terms.phrases_ = [
            PhraseTable(self.array(f"{part}/phrases_{n}")) for n in range(2, terms.longest + 1)
        ]
        return terms


def term_members(part: str, terms: Terms) -> dict[str, Any]:
    phrases = {f"{part}/phrases_{n}": table.keys for n, table in enumerate(terms.phrases_, 2)}
    about = {"longest": terms.longest, "words": list(terms.words_), "faults": terms.faults_}
    return {f"{part}/terms": about, **phrases}


def encoder_members(encoder: Encoder) -> dict[str, Any]:
    reader, members = encoder.reader, dict[str, Any](top=encoder.top)
    if isinstance(reader, Head):
        members |= reader.network.to_files() | {name: getattr(reader, name) for name in HEAD_ARRAYS}
    else:
        from reviewkit.predictor.encoder.network import to_files

        members |= to_files(reader)
    members |= {"ranges": vars(encoder.ranges), "reading": {"least_doubt": encoder.least_doubt}}
    return {f"encoder/{name}": value for name, value in members.items()}


def encoder_of(manifest: dict[str, Any], members: Members, stack: Stack) -> Encoder:
    files, version = (
        {name: members.archive.read(f"encoder/{name}") for name in ENCODER_FILES},
        manifest["format"],
    )
    top, ranges = members.array("encoder/top"), ranges_of(version, members, "encoder")
    if manifest["parts"]["encoder"]["kind"] == TUNED:
        extra.require("This model has a fine-tuned encoder, which")
        from reviewkit.predictor.encoder.network import from_files

        top = top if version >= old.FULL_TOP else trusting(np.r_[top, np.zeros(len(stack.scale))])
        return Encoder(from_files(files), stack, top, ranges)
    network, head = (
        (FrozenNetwork, Head)
        if version >= old.SMALL_WEIGHTS
        else (old.WideNetwork, old.UnscaledHead)
    )
    arrays = {name: members.array(f"encoder/{name}") for name in HEAD_ARRAYS}
    least = members.json("encoder/reading")["least_doubt"] if version >= old.SKIPPING else 0
    return Encoder(
        head(network.from_files(files), stack.tokenizer, **arrays), stack, top, ranges, float(least)
    )


def ranges_of(version: int, members: Members, part: str) -> Ranges:
    if version < old.SHARE_RANGES:
        return old.CutoffRanges(np.nan, members.array(f"{part}/cutoffs"))
    return Ranges(float(members.json(f"{part}/ranges")["share"]))


def parts_of(manifest: dict[str, Any], members: Members, fast: bool) -> Model:
    version, tables = (
        manifest["format"],
        {name: members.json(f"tokenizer/{name}") for name in TABLES},
    )
    tokenizer = Tokenizer(**tables, composing=version >= old.NFC)
    arrays = {name: members.array(f"rating/{name}") for name in RATING_ARRAYS}
    scale, ranges = np.array(manifest["scale"]), ranges_of(version, members, "rating")
    stack = Stack(tokenizer, members.terms("rating"), scale, **arrays, ranges=ranges)
    helpfulness = None
    if "helpfulness" in manifest["parts"]:
        weights, means = (members.array(f"helpfulness/{name}") for name in ("weights", "means"))
        top = TopLayer(*(members.array(f"helpfulness/surface_{f.name}") for f in fields(TopLayer)))
        helpfulness = HelpfulnessScorer(
            tokenizer, members.terms("helpfulness"), weights, means, top
        )
    has_one = "encoder" in manifest["parts"] and not fast
    encoder = encoder_of(manifest, members, stack) if has_one else None
    low, high = map(float, manifest["ends"])
    memory = members.array("memory/hashes") if version >= old.MEMORY else None
    facts, census, abstains = manifest["held_out"], manifest["languages"], version >= old.ABSTAINING
    return Model(stack, helpfulness, facts, (low, high), memory, encoder, abstains, census)


def checked(model: Model) -> Model:
    """Parts that do not fit together show now, and not in the middle of a large file."""
    stack, sample = model.stack, ["é good"]
    require(bool((np.diff(stack.scale) > 0).all()) and 0 <= model.held_out["familiarity"] <= 1)
    if model.census is not None:
        require(bool(learned(model.census, has_encoder=False)))
    if model.helpfulness:
        require(math.isfinite(model.held_out["helpfulness_mean"]))
        require(isinstance(model.held_out["helpfulness_unbeaten"], list))
    require(stack.weights.shape == (stack.terms.width, len(stack.scale)))
    shapes = {getattr(stack, name).shape for name in RATING_ARRAYS if name != "weights"}
    require(shapes == {stack.scale.shape} and bool(np.isfinite(stack.weights).all()))
    require(np.isfinite(model.own_scores(sample, stack.read(sample))).all(axis=None))
    return model


def require(condition: bool) -> None:
    if not condition:
        raise ValueError
