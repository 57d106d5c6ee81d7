"""Fuses the keyword ranking with the likeness of local embeddings."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import tantivy

from wikiagent.errors import WikiError
from wikiagent.search import store
from wikiagent.search.encoder import FILES, Array, Encoder
from wikiagent.search.filters import Condition
from wikiagent.search.rank import Ranked, ordered
from wikiagent.search.terms import Request
from wikiagent.search.vectors import Vectors

# A query embeds this many new passages itself, about two seconds' work. More wait for `embed`.
WHILE_WAITING = 32
_SHARE = 0.5
_DEPTH = 100
_SAVED_TOGETHER = 16


def model_folder(model: str, *, download: bool) -> Path:
    """A folder of the user's, or a Hugging Face model. Only `embed` may use the network."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder
    if folder.is_absolute() or model.count("/") != 1 or model.startswith("."):
        raise WikiError("no-model", f"The embedding model's folder {folder} does not exist.")

    import huggingface_hub as hub

    try:
        files = [hub.try_to_load_from_cache(model, name) for name in FILES]
        if download and not all(isinstance(file, str) for file in files):
            files = [hub.hf_hub_download(model, name) for name in FILES]
    except Exception as error:  # The client's errors have no common base.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise WikiError(
            "no-model",
            f"Cannot download the embedding model {model}: {cause}. Check its name and the "
            "network, or name a folder as `model` under [search] in your settings.",
        ) from error
    if not all(isinstance(file, str) for file in files):
        raise WikiError("no-model", f"The model {model} is not downloaded; run `wiki embed`.")
    return Path(str(files[0])).parent


class Semantic:
    def __init__(self, searcher: tantivy.Searcher, folder: Path, cache: Path) -> None:
        self._searcher = searcher
        self._encoder = Encoder(folder)
        weights = (folder / "model.safetensors").stat()
        which = store.digest(repr((folder.resolve(), weights.st_size, weights.st_mtime_ns)))
        self._vectors = Vectors(cache / f"vectors-{which:x}.db")
        everything = tantivy.Query.all_query()
        self._addresses = dict(self._passages(everything))
        self.total = len(self._addresses)

    @property
    def waiting(self) -> list[int]:
        return sorted(self._addresses.keys() - self._vectors.known.keys())

    def embed(self, progress: Callable[[int, int, str], None] | None = None) -> int:
        """Embeds what waits, saving as it goes, and returns how many passages that was."""
        waiting = self.waiting
        for start in range(0, len(waiting), _SAVED_TOGETHER):
            batch = waiting[start : start + _SAVED_TOGETHER]
            pieces = {c: store.read(self._searcher, self._addresses[c]) for c in batch}
            self._vectors.add({c: self._encoder.encode(p.embedded) for c, p in pieces.items()})
            if progress:
                progress(start + len(batch), len(waiting), pieces[batch[-1]].title)
        return len(waiting)

    def forget_others(self) -> None:
        self._vectors.keep_only(self._addresses)

    def fuse(
        self, request: Request, ranked: list[Ranked], conditions: Sequence[Condition]
    ) -> list[Ranked]:
        """Both scores are scaled to run from 0 to 1, and mixed, for pages and for passages."""
        likeness = self._likeness(self._encoder.encode(request.text))
        nearest = self._nearest(likeness, conditions, max(_DEPTH, len(ranked)))
        if not nearest:
            return ranked
        high, low = (likeness[store.digest(nearest[i].embedded)] for i in (0, -1))
        # With few passages the last is no measure of what an unrelated one scores.
        span = max(high - low, 0.1)
        pages = {page.page: page for page in ranked}
        by_words = {piece: score for page in ranked for score, piece in page.passages}
        best_page = max((page.score for page in ranked), default=0) or 1
        best_passage = max(by_words.values(), default=0) or 1
        grouped: dict[str, list[store.Piece]] = {}
        for piece in dict.fromkeys([*by_words, *nearest]):
            grouped.setdefault(piece.page, []).append(piece)
        # The fewer of the query's words the vault has, the less its keywords can say.
        known = sum(t.weight for t in request.terms if t.found) / sum(
            t.weight for t in request.terms
        )
        words_share = (1 - _SHARE) * known

        fused = []
        for path, pieces in grouped.items():
            page = pages.get(path) or Ranked(path, 0, [])
            words = [by_words.get(piece, 0) / best_passage for piece in pieces]
            found = [likeness.get(store.digest(piece.embedded)) for piece in pieces]
            # A passage that is not embedded yet is judged by its words alone.
            meaning = [
                w if like is None else max(0, 1 - (high - like) / span)
                for w, like in zip(words, found, strict=True)
            ]
            score = words_share * page.score / best_page + (1 - words_share) * max(meaning)
            mixed = [
                words_share * w + (1 - words_share) * m for w, m in zip(words, meaning, strict=True)
            ]
            passages = sorted(zip(mixed, pieces, strict=True), key=lambda pair: -pair[0])
            if score > 0:
                fused.append(Ranked(path, score, passages, page.matched))
        return ordered(fused)

    @cached_property
    def _embedded(self) -> list[int]:
        return sorted(self._addresses.keys() & self._vectors.known.keys())

    def _likeness(self, query: Array) -> dict[int, float]:
        found: dict[int, float] = {}
        for start in range(0, len(self._embedded), 8192):
            contents = self._embedded[start : start + 8192]
            rows = self._vectors.matrix(contents, len(query)).astype(np.float32)
            cosines = rows @ query / np.sqrt(np.einsum("ij,ij->i", rows, rows))
            found.update(zip(contents, cosines.tolist(), strict=True))
        return found

    def _nearest(
        self, likeness: dict[int, float], conditions: Sequence[Condition], depth: int
    ) -> list[store.Piece]:
        query = tantivy.Query.boolean_query(
            [(tantivy.Occur.Must, tantivy.Query.all_query()), *conditions]
        )
        allowed = [pair for pair in self._passages(query) if pair[0] in likeness]
        allowed.sort(key=lambda pair: (-likeness[pair[0]], pair[0]))
        # Passages with the same content are taken together, since they have no order.
        edge = allowed[:depth][-1][0] if allowed else None
        chosen = allowed[:depth] + [pair for pair in allowed[depth:] if pair[0] == edge]
        pieces = [(-likeness[c], store.read(self._searcher, at)) for c, at in chosen]
        return [piece for _, piece in sorted(pieces)]

    def _passages(self, query: tantivy.Query) -> list[tuple[int, tantivy.DocAddress]]:
        hits = self._searcher.search(query, self._searcher.num_docs + 1, False).hits
        addresses = [address for _, address in hits]
        return list(
            zip(store.numbers(self._searcher, "content", addresses), addresses, strict=True)
        )
