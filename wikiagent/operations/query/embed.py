"""`embed`: computes the embeddings that a search by meaning needs."""

from collections.abc import Callable
from dataclasses import dataclass

from wikiagent import catalog
from wikiagent.operations.query.session import embedding_model, open_semantic
from wikiagent.search import index
from wikiagent.vault import Vault


@dataclass(frozen=True)
class Embedded:
    model: str
    passages: int
    embedded: int
    """How many of the passages were new."""


def embed(vault: Vault, progress: Callable[[int, int, str], None] | None) -> Embedded:
    """Downloads the model if need be, and embeds every passage that has no vector yet."""
    with catalog.reading(vault) as view:
        reader, sees_everything = index.open_reader(view), not view.restricted
    semantic = open_semantic(vault, reader, download=True)
    count = semantic.embed(progress)
    if sees_everything:
        semantic.forget_others()
    return Embedded(embedding_model(), semantic.total, count)
