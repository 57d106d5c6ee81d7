"""`embed`: computes the embeddings that a search by meaning needs."""

from collections.abc import Callable
from dataclasses import dataclass, field

from wikiagent import catalog
from wikiagent.errors import WikiError
from wikiagent.operations.query.session import embedding_model, open_reranker, open_semantic
from wikiagent.search import index
from wikiagent.vault import Vault


@dataclass(frozen=True)
class Embedded:
    model: str
    passages: int
    embedded: int
    """How many of the passages were new."""
    notices: list[str] = field(default_factory=list)


def embed(vault: Vault, progress: Callable[[int, int, str], None] | None) -> Embedded:
    """Downloads the models if need be, and embeds every passage that has no vector yet."""
    with catalog.reading(vault) as view:
        reader, sees_everything = index.open_reader(view), not view.restricted
    semantic = open_semantic(vault, reader, download=True)
    count = semantic.embed(progress)
    if sees_everything:
        semantic.forget_others()
    notices = []
    try:
        open_reranker(vault.settings.languages, download=True)
    except WikiError as error:
        notices.append(f"Questions will be answered without a reranker. {error.message}")
    return Embedded(embedding_model(), semantic.total, count, notices)
