"""Runs models of the BERT and XLM-RoBERTa families: sentence embeddings, and cross-encoders.

The weights are mapped from the model's own safetensors file and run with numpy, so a query
loads only the rows that it uses, and needs neither PyTorch nor a converted copy of the model.
"""

import json
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from wikiagent.errors import WikiError

Array = NDArray[np.float32]

_MAX_TOKENS = 512
_DTYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Transformer:
    """A model that is stored in a folder, as Hugging Face's libraries save it."""

    ROLE: ClassVar[str]
    FILES: ClassVar[tuple[str, ...]] = ("config.json", "tokenizer.json", "model.safetensors")

    def __init__(self, folder: Path) -> None:
        try:
            self._load(folder)
            self._prepare(folder)
        except Exception as error:  # `tokenizers` raises plain Exception for a damaged file.
            raise WikiError(
                "bad-model",
                f"Cannot use the {self.ROLE} model in {folder}: {error}. It must be a BERT or "
                f"XLM-RoBERTa {self.ROLE} model with {', '.join(self.FILES)}.",
            ) from error

    def _prepare(self, folder: Path) -> None:
        """Read what else this kind of model needs, and run it once so that a fault shows now."""

    def _load(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        kind = self._config["model_type"]
        if kind not in ("bert", "roberta", "xlm-roberta") or self._config["hidden_act"] != "gelu":
            raise ValueError(f"it is a {kind} model with {self._config['hidden_act']}")
        self._first_position = 0 if kind == "bert" else self._config["pad_token_id"] + 1
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        positions = self._config["max_position_embeddings"] - self._first_position
        self._tokenizer.enable_truncation(min(_MAX_TOKENS, positions))

        data = np.memmap(folder / "model.safetensors", mode="r").view(np.ndarray)
        start = 8 + int.from_bytes(data[:8].tobytes(), "little")
        self._weights = {}
        for name, entry in json.loads(data[8:start].tobytes()).items():
            if entry.get("dtype") in _DTYPES:
                first, last = entry["data_offsets"]
                stored = data[start + first : start + last].view(_DTYPES[entry["dtype"]])
                name = name.removeprefix("bert.").removeprefix("roberta.")
                stored = stored.reshape(entry["shape"])
                self._weights[name] = stored if "word_embeddings" in name else _floats(stored)

    def _run(self, text: str, second: str | None = None) -> Array:
        """Returns the last layer's vector for each token of a text, or of a pair of texts.

        Texts go one at a time, so that none depends on its neighbours in a batch.
        """
        tokens = self._tokenizer.encode(text, second)
        ids = tokens.ids
        count, heads = len(ids), self._config["num_attention_heads"]
        x = _floats(self._weights["embeddings.word_embeddings.weight"][ids])
        x += self._weights["embeddings.position_embeddings.weight"][self._first_position :][:count]
        x += self._weights["embeddings.token_type_embeddings.weight"][tokens.type_ids]
        x = self._norm(x, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}."
            query, key, value = (
                self._dense(x, f"{layer}attention.self.{part}")
                .reshape(count, heads, -1)
                .transpose(1, 0, 2)
                for part in ("query", "key", "value")
            )
            scores = (query * query.shape[-1] ** -0.5) @ key.transpose(0, 2, 1)
            scores -= scores.max(-1, keepdims=True)
            np.exp(scores, out=scores)
            mixed = (scores @ value) / scores.sum(-1, keepdims=True)
            mixed = mixed.transpose(1, 0, 2).reshape(count, -1)
            x += self._dense(mixed, f"{layer}attention.output.dense")
            x = self._norm(x, f"{layer}attention.output")
            wide = _gelu(self._dense(x, f"{layer}intermediate.dense"))
            x = self._norm(x + self._dense(wide, f"{layer}output.dense"), f"{layer}output")
        return x

    def _dense(self, x: Array, name: str) -> Array:
        y: Array = x @ self._weights[f"{name}.weight"].T
        y += self._weights[f"{name}.bias"]
        return y

    def _norm(self, x: Array, name: str) -> Array:
        x = x - x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + self._config["layer_norm_eps"])
        x *= self._weights[f"{name}.LayerNorm.weight"]
        y: Array = x + self._weights[f"{name}.LayerNorm.bias"]
        return y


class Encoder(Transformer):
    """A sentence-embedding model."""

    ROLE = "embedding"
    FILES = (*Transformer.FILES, "1_Pooling/config.json")

    def _prepare(self, folder: Path) -> None:
        pooling = json.loads((folder / "1_Pooling/config.json").read_bytes())
        self._first_token_only = pooling["pooling_mode_cls_token"]
        self.encode("a")

    def encode(self, text: str) -> Array:
        """Returns the unit vector of a text."""
        x = self._run(text)
        pooled: Array = x[0] if self._first_token_only else x.mean(0)
        unit: Array = pooled / np.linalg.norm(pooled)
        return unit


class Reranker(Transformer):
    """A cross-encoder, which reads a question and a passage together."""

    ROLE = "reranking"

    def _prepare(self, folder: Path) -> None:
        self.score("a", "a")

    def score(self, question: str, passage: str) -> float:
        """Returns the log odds that the passage answers the question."""
        first = self._run(question, passage)[0]
        is_bert = self._config["model_type"] == "bert"
        pooled = np.tanh(self._dense(first, "pooler.dense" if is_bert else "classifier.dense"))
        return self._dense(pooled, "classifier" if is_bert else "classifier.out_proj").item()


def _floats(stored: NDArray[np.generic]) -> Array:
    if stored.dtype == np.uint16:  # bfloat16 is the upper half of a float32.
        return (stored.astype(np.uint32) << 16).view(np.float32)
    return stored.astype(np.float32)


def _gelu(x: Array) -> Array:
    curve: Array = np.tanh(x * (0.7978846 + 0.0356774 * x * x))
    curve += 1
    curve *= x
    curve *= 0.5
    return curve
