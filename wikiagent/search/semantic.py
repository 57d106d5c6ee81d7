"""Fuses the keyword ranking with the likeness of local embeddings."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from heapq import nsmallest
from pathlib import Path

import numpy as np

from wikiagent.errors import WikiError
from wikiagent.search import store
from wikiagent.search.encoder import Array, Encoder, Transformer
from wikiagent.search.filters import Condition
from wikiagent.search.rank import QUOTATION, Ranked, ordered
from wikiagent.search.reader import Reader
from wikiagent.search.terms import ParsedQuery
from wikiagent.search.vectors import Vectors, unit

# A query embeds this many new passages itself, about two seconds' work. More wait for `embed`.
WHILE_WAITING = 32
_WEIGHT = 0.12
_STANDS_OUT, _LEAST_SPREAD = 0.5, 0.02
_LEADERS, _FEEDBACK = 5, 0.6  # A page gains by being close in meaning to the first few.
_FEWEST_PAGES = 10  # With fewer, what the pages have in common cannot be told from their subjects.
_SHORTEST_PART = 60
_DEPTH = 100
_SAVED_TOGETHER = 16


def model_folder(model: str, kind: type[Transformer], *, download: bool) -> Path:
    """Returns the folder of a model: the user's own, or one from Hugging Face.

    The network is used only with `download`.
    """
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder
    if folder.is_absolute() or model.count("/") != 1 or model.startswith("."):
        raise WikiError("no-model", f"The {kind.ROLE} model's folder {folder} does not exist.")

    import huggingface_hub as hub

    try:
        files = [hub.try_to_load_from_cache(model, name) for name in kind.FILES]
        if download and not all(isinstance(file, str) for file in files):
            files = [hub.hf_hub_download(model, name) for name in kind.FILES]
    except Exception as error:  # The client's errors have no common base.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise WikiError(
            "no-model",
            f"Cannot download the {kind.ROLE} model {model}: {cause}. Check its name and the "
            "network, or name a folder under [search] in your settings.",
        ) from error
    if not all(isinstance(file, str) for file in files):
        raise WikiError("no-model", f"The model {model} is not downloaded; run `wiki embed`.")
    return Path(str(files[0])).parent


class Semantic:
    """Embeds the passages of an index, and ranks them by meaning."""

    def __init__(self, reader: Reader, folder: Path, cache: Path) -> None:
        self._reader = reader
        self._encoder = Encoder(folder)
        weights = (folder / "model.safetensors").stat()
        # Not the file's stamp: its change time would discard hours of embedding after a `chmod`.
        which = store.digest(repr((folder.resolve(), weights.st_size, weights.st_mtime_ns)))
        self._vectors = Vectors(cache / f"vectors-{which:x}.db")
        self._passages = {match.content: match for match in reader.every()}
        self.total = len(self._passages)

    @property
    def waiting(self) -> list[int]:
        """The content hashes of the passages that have no vector yet."""
        return sorted(self._passages.keys() - self._vectors.known.keys())

    def embed(self, progress: Callable[[int, int, str], None] | None = None) -> int:
        """Embeds the waiting passages, saving as it goes, and returns how many there were."""
        waiting = self.waiting
        for start in range(0, len(waiting), _SAVED_TOGETHER):
            batch = waiting[start : start + _SAVED_TOGETHER]
            pieces = {c: self._passages[c].read() for c in batch}
            self._vectors.add({c: self._encode(p) for c, p in pieces.items()})
            if progress:
                progress(start + len(batch), len(waiting), pieces[batch[-1]].title)
        return len(waiting)

    def forget_others(self) -> None:
        """Deletes the vectors of passages that are no longer in the index."""
        self._vectors.keep_only(self._passages)

    def fuse(
        self, request: ParsedQuery, ranked: list[Ranked], conditions: Sequence[Condition]
    ) -> list[Ranked]:
        """Ranks pages by keyword score, scaled so that the best is 1, plus likeness in meaning."""
        query = self._encoder.encode(request.text)
        likeness = self._likeness(query)
        nearest = self._nearest(likeness, conditions, max(_DEPTH, len(ranked)))
        if not nearest:
            return ranked
        highest = likeness[store.digest(nearest[0].embedded)]
        # The fewer of the query's words the vault has, the less its keywords can say.
        weights = [(term.weight, term.found) for term in request.terms]
        trust = sum(weight for weight, found in weights if found) / sum(w for w, _ in weights)
        by_words = {piece: score for page in ranked for score, piece in page.passages}
        best_passage = max(by_words.values(), default=0) or 1
        grouped: dict[str, list[tuple[float, float, store.IndexedPassage]]] = {}
        for piece in dict.fromkeys([*by_words, *nearest]):
            words = by_words.get(piece, 0) / best_passage
            # A passage that is not embedded yet is judged by its words alone.
            meaning = likeness.get(store.digest(piece.embedded), words * highest)
            meaning *= QUOTATION if piece.repeats else 1
            if words or meaning > _STANDS_OUT:
                scores = (trust * words, _WEIGHT * max(0, meaning), piece)
                grouped.setdefault(piece.page, []).append(scores)

        pages, fused = {page.page: page for page in ranked}, []
        for path, scored in grouped.items():
            page = pages.get(path) or Ranked(path, 0, [])
            score = trust * page.score / ranked[0].score if page.score else 0
            score += max(meaning for _, meaning, _ in scored)
            passages = [(words + meaning, piece) for words, meaning, piece in scored]
            passages.sort(key=lambda pair: -pair[0])
            fused.append(Ranked(path, score, passages, page.matched))
        return ordered(self._with_feedback(ordered(fused), len(query)))

    def _with_feedback(self, ranked: list[Ranked], size: int) -> list[Ranked]:
        """Raises the score of pages that are close in meaning to the leading ones.

        The leading pages say more of the subject than a short query can.
        """
        directions = {}
        for page in ranked:
            contents = {store.digest(piece.embedded) for _, piece in page.passages}
            if known := sorted(contents & self._vectors.known.keys()):
                directions[page.page] = self._vectors.direction(known, size)
        # Pages that wait to be embedded would fall behind for no fault of their own.
        if len(directions) < max(len(ranked), _FEWEST_PAGES) or not ranked[0].score:
            return ranked
        rows = np.stack([*directions.values()])
        rows = unit(rows - rows.mean(0))
        shares = np.array([page.score / ranked[0].score for page in ranked[:_LEADERS]]) ** 4
        gains = np.maximum(0, rows @ (shares @ rows[:_LEADERS])) / shares.sum()
        return [
            page._replace(score=page.score + _FEEDBACK * gain)
            for page, gain in zip(ranked, gains.tolist(), strict=True)
        ]

    @cached_property
    def _embedded(self) -> list[int]:
        return sorted(self._passages.keys() & self._vectors.known.keys())

    def _likeness(self, query: Array) -> dict[int, float]:
        """Returns how like the query each embedded passage is.

        The unit is standard deviations above the vault's mean, which means the same for any model.
        """
        if not self._embedded:
            return {}
        cosines = self._vectors.cosines(self._embedded, query)
        scaled = (cosines - cosines.mean()) / max(cosines.std(), _LEAST_SPREAD)
        return dict(zip(self._embedded, scaled.tolist(), strict=True))

    def _encode(self, piece: store.IndexedPassage) -> Array:
        """Returns a vector for each paragraph, since one for several subjects fits none of them."""
        parts = [""]
        for paragraph in re.split(r"\n\s*\n", piece.searched):
            if len(parts[-1]) >= _SHORTEST_PART:
                parts.append("")
            parts[-1] = f"{parts[-1]}\n{paragraph}".strip()
        parts[0] = f"{piece.title}\n{parts[0]}"
        return np.stack([self._encoder.encode(part) for part in parts])

    def _nearest(
        self, likeness: dict[int, float], conditions: Sequence[Condition], depth: int
    ) -> list[store.IndexedPassage]:
        allowed = [match for match in self._reader.every(conditions) if match.content in likeness]
        nearest = nsmallest(depth, allowed, key=lambda m: (-likeness[m.content], m.page, m.number))
        return [match.read() for match in nearest]
