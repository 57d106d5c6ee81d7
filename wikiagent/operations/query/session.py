"""Opens a vault for a search or a question: its view, its index and, if wanted, its models."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from wikiagent import catalog
from wikiagent.catalog.dates import Dates
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError, missing_extra
from wikiagent.operations.query.states import States
from wikiagent.search import index
from wikiagent.search.engine import Engine
from wikiagent.search.reader import Reader
from wikiagent.text.languages import guess_languages
from wikiagent.vault import Vault
from wikiagent.vault.table import Table
from wikiagent.vault.user import user_settings

if TYPE_CHECKING:
    from wikiagent.search.encoder import Reranker
    from wikiagent.search.semantic import Semantic

T = TypeVar("T")

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


class Session(NamedTuple):
    """What one search or question reads, all from the same state of the vault."""

    view: View
    states: States
    dates: Dates
    engine: Engine
    notices: list[str]
    semantic: bool
    """Whether the user wants the models to be used."""


def with_session(
    vault: Vault, semantic: bool | None, work: Callable[[Session], T], as_of: str | None = None
) -> T:
    """Opens a session, runs `work` on it, and returns the result.

    `work` is run a second time, on a new index, if the index proves to be damaged.
    """
    wanted = _settings().get("semantic", False) if semantic is None else semantic
    with catalog.reading(vault) as view:

        def attempt(reader: Reader) -> T:
            vectors, notices = _prepare_semantic(vault, reader) if wanted else (None, [])
            engine = Engine(reader, view.settings.languages, vectors)
            return work(Session(view, States(view, as_of), Dates(view), engine, notices, wanted))

        return index.with_reader(view, attempt)


def embedding_model() -> str:
    """Returns the name or folder of the embedding model that the user has chosen."""
    return _settings().get("model", DEFAULT_MODEL)


def _settings() -> Table:
    return user_settings().table("search").only("semantic", "model", "reranker")


def open_semantic(vault: Vault, reader: Reader, *, download: bool) -> "Semantic":
    """Loads the embedding model, and the vectors that are stored for the reader's passages."""
    try:
        from wikiagent.search.encoder import Encoder
        from wikiagent.search.semantic import Semantic, model_folder

        folder = model_folder(embedding_model(), Encoder, download=download)
    except ImportError as error:
        raise missing_extra("semantic", "Searching by meaning") from error
    return Semantic(reader, folder, vault.cache)


def open_reranker(
    languages: Sequence[str], question: str = "", *, download: bool
) -> "Reranker | None":
    """Loads the cross-encoder that the user has chosen, or else the one for these languages."""
    is_english = all(code.partition("-")[0] == "en" for code in languages)
    default = ENGLISH_RERANKER if is_english else MULTILINGUAL_RERANKER
    if not (model := _settings().get("reranker", default)):
        return None
    guessed = guess_languages(question)
    in_other_script = any(letter.isalpha() and letter > "\u036f" for letter in question)
    if model == ENGLISH_RERANKER and "en" not in guessed and (guessed or in_other_script):
        raise WikiError(
            "no-model",
            f"{model} reads only English. Name the vault's `languages` in wiki.toml, "
            "and run `wiki embed`.",
        )
    try:
        from wikiagent.search.encoder import Reranker
        from wikiagent.search.semantic import model_folder

        return Reranker(model_folder(model, Reranker, download=download))
    except ImportError as error:
        raise missing_extra("semantic", "Reranking") from error


def _prepare_semantic(vault: Vault, reader: Reader) -> tuple["Semantic | None", list[str]]:
    """Loads the embeddings and adds a few missing ones.

    Returns them, if they can be used, with notices of what is searched by keywords only.
    """
    try:
        semantic = open_semantic(vault, reader, download=False)
    except WikiError as error:
        return None, [f"Searched by keywords only. {error.message}"]
    from wikiagent.search.semantic import WHILE_WAITING

    if (waiting := len(semantic.waiting)) <= WHILE_WAITING:
        semantic.embed()
        return semantic, []
    notice = f"{waiting:,} of {semantic.total:,} passages were searched by keywords only."
    return semantic, [f"{notice} Run `wiki embed` to search them by meaning too."]
