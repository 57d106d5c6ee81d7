"""What an ADR, a PEP or an RFC in the vault declares of itself."""

from pathlib import PurePosixPath
from typing import Any

from wikiagent import formats
from wikiagent.catalog.sources import Source
from wikiagent.catalog.view import View
from wikiagent.errors import WikiError
from wikiagent.formats import Declared, Reference


def declared_by(view: View, source: Source) -> Declared | None:
    """Return a source's status and successions, if it is such a document."""
    basis = f"{source.latest.sha256} {source.origin}"
    fields = view.memo("declared", basis, lambda: _read(view, source), source.latest.sha256)
    if not fields:
        return None
    links: dict[str, Any] = {
        k: tuple(Reference(*each) for each in fields[k]) for k in ("supersedes", "superseded_by")
    }
    return Declared(**fields | links)


def _read(view: View, source: Source) -> dict[str, Any]:
    """What a source declares, from its bytes, as built-in values that can be cached."""
    name = "/".join(PurePosixPath(source.origin or source.latest.raw).parts[-2:])
    try:
        declared = formats.extract(view.bytes(source.latest.raw) or b"", name).declared
    except WikiError:
        return {}
    if not declared:
        return {}
    links = {"supersedes": declared.supersedes, "superseded_by": declared.superseded_by}
    return vars(declared) | {k: [(r.series, r.number, r.file) for r in v] for k, v in links.items()}
