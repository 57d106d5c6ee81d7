"""`export`: writes a copy of the vault that is safe to publish."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from wikiagent.catalog import lapses, reading
from wikiagent.catalog.view import View
from wikiagent.claims.keys import tidy
from wikiagent.errors import Refused, WikiError
from wikiagent.markdown.escape import one_line
from wikiagent.operations.export.folder import Manifest, publish, read_manifest
from wikiagent.operations.export.publication import OPTIONAL, Publication
from wikiagent.vault import Vault


class _Format(NamedTuple):
    module: str
    """Has `files(publication)`, which yields each file's path and bytes."""
    start: str
    """The file to open first."""
    holds_pages: bool


FORMATS = {
    "html": _Format("site", "index.html", False),
    "markdown": _Format("markdown", "index.md", True),
    "llms": _Format("llms", "llms.txt", True),
    "prov": _Format("prov", "prov.json", False),
}
_SECRETS_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class Exported:
    """The result of an export.

    With `check` or `dry_run`, the lists say what an export would do.
    """

    format: str
    out: str
    start: str
    scope: str
    scopes: list[str]
    """The top-level scopes that the copy has pages of."""
    pages: int
    withheld: int
    """The pages that the actor can read and the copy leaves out."""
    files: int
    added: list[str]
    changed: list[str]
    removed: list[str]
    left: list[str]
    """No longer exported, but edited since they were, and so not deleted."""
    drifted: bool
    """Whether the folder differs from the vault now."""


class ExportRequest(NamedTuple):
    format: str
    out: Path
    scope: str | None
    include: Sequence[str]
    title: str | None
    check: bool
    dry_run: bool
    allow_secret: bool


def export(vault: Vault, request: ExportRequest) -> Exported:
    """Brings the folder `request.out` in line with what may be published of the vault."""
    format, out = _check_request(vault, request), request.out
    earlier = read_manifest(out, request.format) or Manifest(vault.root.name, "", [], {})
    # What was asked for once is never published again unasked; only a check assumes it.
    include = sorted(
        {*request.include} or {*earlier.include} if request.check else {*request.include}
    )
    # A scope is remembered, so that leaving it off cannot widen a copy.
    scope = tidy(request.scope or "") or earlier.scope
    title = one_line(request.title or earlier.title, 100)
    manifest = Manifest(title, scope, include, earlier.files)
    write = not (request.check or request.dry_run)
    with reading(vault) as view:
        if not {"private", "restricted"}.issubset(include):
            _refuse_lapses(view)
        publication = Publication(view, title, scope, include)
        scopes = {page.scope.partition("/")[0] for page in publication.view.pages()} - {""}
        if request.scope is not None and not (scopes and tidy(request.scope)):
            known = ", ".join(view.distinct("scope")[:20]) or "none"
            raise WikiError(
                "not-found",
                f"No page that may be published has the scope '{request.scope}'. "
                f"The vault's scopes: {known}.",
            )
        if not (request.allow_secret or request.check):
            _refuse_credentials(publication)
        files = import_module(f"wikiagent.operations.export.{format.module}").files(publication)
        difference = publish(out, request.format, manifest, files, write=write)
        pages = len(publication.entries)
        withheld = sum(page.path not in publication.entries for page in view.pages())
        if view.hides(view.layout.log):
            # An earlier export by someone else may have held pages that this actor may not read.
            difference = difference._replace(
                removed=["(withheld)"] * len(difference.removed),
                left=["(withheld)"] * len(difference.left),
            )
    return Exported(
        format=request.format,
        out=str(out),
        start=format.start,
        scope=scope,
        scopes=sorted(scopes),
        pages=pages,
        withheld=withheld,
        **difference._asdict(),
        drifted=bool(difference.left) if write else difference.differs,
    )


def _check_request(vault: Vault, request: ExportRequest) -> _Format:
    """Returns the format asked for. Refuses a bad name, or a folder among the vault's files."""
    if request.format not in FORMATS:
        raise WikiError("usage", f"'{request.format}' is not a format. Use {', '.join(FORMATS)}.")
    for name in set(request.include).difference(OPTIONAL):
        raise WikiError("usage", f"'{name}' cannot be included. Use {', '.join(OPTIONAL)}.")
    format, out, layout = FORMATS[request.format], request.out, vault.layout
    if out.exists() and not out.is_dir():
        raise WikiError("usage", f"{out} is a file. Name a folder with --out.")
    inner = f"{out.relative_to(vault.root).as_posix()}/" if out.is_relative_to(vault.root) else ""
    among_pages = format.holds_pages or inner.startswith((f"{layout.pages}/", f"{layout.raw}/"))
    hidden = inner.startswith(".") and not inner.lower().startswith((".git/", ".wiki/"))
    if vault.root.is_relative_to(out) or (
        inner and not hidden and (among_pages or inner[0] == ".")
    ):
        raise WikiError(
            "usage",
            f"A copy in {out} would be mixed up with the vault's own files. "
            "Name a folder outside the vault with --out.",
        )
    return format


def _refuse_lapses(view: View) -> None:
    if lapses.RULE not in view.settings.lint_disable and (first := next(lapses.lapses(view), None)):
        raise Refused(
            lapses.RULE,
            f"Nothing was exported, as a restriction may have been lost. {first.path}: "
            f"{first.message} `wiki lint --rule {lapses.RULE}` lists all such faults.",
        )


def _refuse_credentials(publication: Publication) -> None:
    if found := list(dict.fromkeys(publication.credentials())):
        more = f" and {len(found) - _SECRETS_NAMED} more" if found[_SECRETS_NAMED:] else ""
        raise Refused(
            "secret",
            f"Nothing was exported, as it would publish a credential: "
            f"{', '.join(found[:_SECRETS_NAMED])}{more}. Take it out, or give the page "
            "`private: true`. If it is no credential, pass --allow-secret.",
        )
