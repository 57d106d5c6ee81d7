"""Who a page is for. A source's words go only to pages that are for the same people."""

from typing import NamedTuple

from wikiagent.catalog.view import View
from wikiagent.catalog.visibility import RECORD_TYPES, subject_of
from wikiagent.claims.keys import identity, levels
from wikiagent.vault import access
from wikiagent.vault.access import Level, Subject

NOT_FOR_PLANS = ("source", "meta", *RECORD_TYPES)
"""Types of page that ingest never adds a line to."""


class Audience(NamedTuple):
    """The people a page is for: its scope, its privacy and its readers."""

    scope: str
    private: bool
    readers: frozenset[str]
    """The rows of the access matrix that may read it."""

    @property
    def circle(self) -> tuple[str, bool]:
        """The scope and privacy. Each such pair gets its own page for a name."""
        return self.scope, self.private

    def within(self, other: "Audience") -> bool:
        """Whether everyone here may know of a page that is for `other`."""
        return (
            other.scope in levels(self.scope)
            and self.private >= other.private
            and self.readers <= other.readers
        )

    def takes_from(self, source: "Audience") -> bool:
        """Tell whether a page for this audience may quote a source for that one."""
        return self.circle == source.circle and self.readers <= source.readers


class Audiences:
    """Looks up the audience of each page, and which pages a source may add to."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._matrix = access.matrix(view.settings)
        self._known: dict[str, Audience] = {}

    def of(self, path: str) -> Audience:
        if path not in self._known:
            page = self._view.whole.page(path)
            assert page
            subjects = [subject_of(page)]
            if self._matrix:
                # A rule about a source's raw file holds for its page too.
                raws = (e.dest for e in self._view.whole.links_from(path) if e.prop == "raw")
                subjects += [Subject(raw) for raw in raws if raw]
            readers = self._readers(*subjects)
            self._known[path] = Audience(identity(page.scope), page.confidential, readers)
        return self._known[path]

    def obstacle(self, source: str, path: str) -> str | None:
        """Why a source cannot add a line to a page, if it cannot."""
        if closed := self.closed(path):
            return closed
        if not self.of(path).takes_from(self.of(source)):
            return "is not in the source's scope, or is for other readers than the source"
        return None

    def closed(self, path: str) -> str | None:
        """Say why no source can add a line to a page, or return None if one can."""
        page = self._view.page(path)
        if not page or page.kind != "page":
            return "is not an ordinary page"
        if page.type in NOT_FOR_PLANS or self._view.meta(path).keys() & {"sha256", "memory"}:
            return f"is a {page.type} page, which a plan cannot add to"
        if page.error:
            return "cannot be read; see `wiki lint`"
        if self._matrix and not self._may_write(path):
            return f"may not be changed by {self._view.vault.actor}"
        return None

    def _may_write(self, path: str, *type_and_scope: str) -> bool:
        from wikiagent.write import access_check

        return access_check.level(self._view, path, *type_and_scope) == Level.WRITE

    def may_create(self, source: str, path: str, type: str) -> bool:
        own = self.of(source)
        if type == "personal" and not own.private:
            return False
        writable = self._may_write(path, type, own.scope)
        return writable and self._readers(Subject(path, type, own.scope)) <= own.readers

    def _readers(self, page: Subject, *files: Subject) -> frozenset[str]:
        return frozenset(
            row.actor for row in self._matrix if row.level(page) and all(map(row.ceiling, files))
        )
