"""Collects repairs in one change, leaving out the pages that may not be repaired."""

from collections.abc import Collection

from wikiagent.catalog.change import Change
from wikiagent.catalog.lost import lost
from wikiagent.catalog.redact import Redactor
from wikiagent.errors import WikiError
from wikiagent.operations.lint.check import start_inspection
from wikiagent.operations.lint.finding import Repair
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.vault.access import Level
from wikiagent.write import access_check


class RepairDraft:
    """A change, with the repairs that have been drafted into it."""

    def __init__(self, change: Change, rules: Collection[str]) -> None:
        self.change = change
        self.repairs: list[Repair] = []
        self._rules = rules
        self._run: Inspection | None = None
        # Pages with lines that are withheld from this actor, which a repair could show or alter.
        self._redacted = Redactor(change.view).paths
        # A new header on an emptied page would read as the lifting of its restriction.
        self._blank = lost(change.view.whole).blank

    @property
    def run(self) -> Inspection:
        """The vault with the repairs so far. A repair takes it once, before it writes."""
        if self._run is None or self._run.view is not self.change.view:
            self._run = start_inspection(self.change.view, self._rules)
        return self._run

    def write(self, path: str, text: str, repairs: list[Repair]) -> None:
        """Draft a page's repaired text. A page that cannot take it stays in the findings."""
        run = self._run or self.run
        if not repairs or run.ignored(path) or access_check.level(run.view, path) < Level.WRITE:
            return
        if path in self._redacted or path in self._blank:
            return
        try:
            self.change.write(path, text)
        except WikiError as error:
            if error.exit_code != WikiError.exit_code:
                raise
        else:
            self.repairs += repairs
