"""A numbered series of documents, and which of them replaces which."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wikiagent.catalog.sources import Source
from wikiagent.formats import Declared, Reference
from wikiagent.formats.adr_names import record_path

_NOT_IN_FORCE = ("rejected", "proposed")


class Member(NamedTuple):
    source: Source
    title: str
    scope: str
    declared: Declared

    @property
    def page(self) -> str:
        return self.source.page


class Series:
    """The documents of one series, with the links from each to those that replace it.

    A document that is named but has not been ingested still joins those on either side.
    """

    def __init__(self, members: Sequence[Member]) -> None:
        ordered = sorted(members, key=lambda m: (m.declared.number or 0, m.declared.date, m.page))
        self.members = {member.page: member for member in ordered}
        self._files = {_stem(member.source.origin): member.page for member in ordered}
        # Teams that share a folder may each count from 1, and then a number alone names nothing.
        self._uses = Counter(member.declared.number for member in ordered)
        self._numbers = {m.declared.number: m.page for m in ordered if self._is_one(m)}
        self._newer: dict[str, set[str]] = defaultdict(set)
        for member in ordered:
            # A draft or a withdrawn document replaces nothing, whatever its header hopes.
            if member.declared.standing not in _NOT_IN_FORCE:
                for older in member.declared.supersedes:
                    self._newer[self._node(older)].add(member.page)
            for newer in map(self._node, member.declared.superseded_by):
                if newer not in self.members or self.members[newer].declared.standing != "rejected":
                    self._newer[member.page].add(newer)

    def successors(self, page: str) -> list[str]:
        """Return the nearest ingested documents that replace this one, in the series' order."""
        found, seen, pending = set(), {page}, [page]
        while pending:
            for node in self._newer.get(pending.pop(), set()) - seen:
                seen.add(node)
                if node in self.members:
                    found.add(node)
                else:
                    pending.append(node)
        return [other for other in self.members if other in found] if found else []

    def successions(self) -> Iterator[tuple[str, str]]:
        """Each newer page with an older one that it replaces."""
        return ((new, old) for old in self.members for new in self.successors(old))

    def chains(self) -> list[list[Member]]:
        """Return each line of succession.

        Oldest first. Two that merge share their end; where one forks, a new chain begins.
        """
        not_rejected = [p for p, m in self.members.items() if m.declared.standing != "rejected"]
        following = {page: self._next(page) for page in not_rejected}
        continued = set(following.values())
        chains = []
        for page in (page for page in not_rejected if page not in continued):
            chain = [page]
            while (after := following[chain[-1]]) and after not in chain:
                chain.append(after)
            chains.append([self.members[each] for each in chain])
        return chains

    def unclear(self, member: Member) -> list[int]:
        """Return the numbers by which a document names another, but which several have."""
        named = (*member.declared.supersedes, *member.declared.superseded_by)
        lost = (each.number for each in named if self._node(each) not in self.members)
        return [number for number in lost if number is not None and self._uses[number] > 1]

    def _is_one(self, member: Member) -> bool:
        return member.declared.series != "ADR" or self._uses[member.declared.number] == 1

    def _next(self, page: str) -> str | None:
        """Return the document that directly follows this one in its chain."""
        later = self.successors(page)
        # A document may name every one before it, not only the last.
        skipped = {further for each in later for further in self.successors(each)}
        return next((each for each in later if each not in skipped), None)

    def _node(self, reference: Reference) -> str:
        if reference.file and (page := self._files.get(_stem(reference.file))):
            return page
        if reference.number is None:
            return _stem(reference.file)
        return self._numbers.get(reference.number) or str(reference.number)


def _stem(file: str) -> str:
    return re.sub(r"\.(?:md|adoc|asciidoc|rst|org|html)$", "", record_path(file).name.lower())
