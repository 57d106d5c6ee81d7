"""What whole pages and sources say of each other: which replaces which, and which disagree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from wikiagent.catalog.sources import source_at, source_with
from wikiagent.catalog.view import View
from wikiagent.claims import page
from wikiagent.claims.record import Verdict
from wikiagent.claims.record_index import PAGE_RELATIONS, RecordIndex
from wikiagent.claims.state_types import ProposalState, WholePageState
from wikiagent.markdown.frontmatter import strings
from wikiagent.markdown.links import parse_link

_STATUSES: dict[str, WholePageState] = {
    "rejected": "rejected",
    "withdrawn": "rejected",
    "superseded": "superseded",
    "deprecated": "superseded",
    "obsolete": "superseded",
    "proposed": "proposed",
}


@dataclass(frozen=True)
class ProposedRelation:
    id: str
    path: str
    relation: str
    """`supersedes` or `contradicts`: what `page` does to `other`."""
    page: str
    other: str
    by: str
    reason: str
    state: ProposalState


def page_of(view: View, path: str) -> str:
    """The source page that a raw file or its text belongs to; any other path as it is."""
    if view.layout.kind(path) != "raw":
        return path
    if path.startswith(f"{view.layout.raw}/.text/"):
        source = source_with(view, path.rpartition("/")[2].removesuffix(".txt"))
        return source.page if source else path
    owners = [edge.source for edge in view.links_to(path) if edge.prop in ("raw", "earlier")]
    return next((owner for owner in owners if source_at(view, owner)), path)


class Relations:
    """Which pages supersede or contradict which.

    A relation counts if either page states it. Hidden pages have their effect, but are never named.
    """

    def __init__(self, view: View, record_index: RecordIndex) -> None:
        self._view, self._record_index = view, record_index
        self._newer: dict[str, set[str]] = defaultdict(set)
        self._older: dict[str, set[str]] = defaultdict(set)
        self._rivals: dict[str, set[str]] = defaultdict(set)
        self._successor_lost: set[str] = set()
        for path in record_index.related_pages():
            meta = view.whole.meta(path)
            for name in PAGE_RELATIONS:
                for value in strings(meta.get(name)):
                    other = self.reached(value, path)
                    self._relate(path, name, other)
                    if name == "superseded_by" and not other and parse_link(value):
                        self._successor_lost.add(path)

    def reached(self, link: str, source: str) -> str | None:
        """The page that a relation's link means."""
        path = self._view.whole.resolve(page.target_of(link), source)
        return page_of(self._view.whole, path) if path else None

    def state(self, path: str) -> WholePageState:
        """Return a page's state, from its `status` and its relations."""
        state = self._own_state(path)
        return "conflict" if state == "current" and self._open_rivals(path) else state

    def successors(self, path: str) -> list[str]:
        """What replaced the page, then what replaced that, ending with the newest."""
        return self._shown(p for p in _reach(path, self._newer) if self._status(p) != "rejected")

    def predecessors(self, path: str) -> list[str]:
        """What the page replaced, nearest first."""
        return self._shown(_reach(path, self._older))

    def rivals(self, path: str) -> list[str]:
        return self._shown(self._open_rivals(path)) if self.state(path) == "conflict" else []

    def disputes(self) -> list[tuple[str, str]]:
        """Each pair of pages that contradict each other, while neither has been replaced."""
        return [(a, b) for a in self._shown(sorted(self._rivals)) for b in self.rivals(a) if a < b]

    def follows(self, new: str, old: str) -> bool:
        """Whether `new` already replaces `old`, through any number of steps."""
        return new in _reach(old, self._newer)

    def contradict(self, a: str, b: str) -> bool:
        return b in self._rivals.get(a, ())

    def reason(self, a: str, b: str) -> str:
        """Why two pages were said to contradict each other, if anyone said."""
        held = (p for p in self.proposals if (p.relation, p.state) == ("contradicts", "accepted"))
        return next((p.reason for p in reversed([*held]) if {p.page, p.other} == {a, b}), "")

    def replaced(self) -> list[str]:
        """Every page that another has replaced, hidden or not."""
        return sorted(path for path in self._newer if self._own_state(path) != "current")

    @cached_property
    def proposals(self) -> list[ProposedRelation]:
        """Every record that relates two pages that are still there, oldest first."""
        metas = {
            path: self._record_index.meta(path) for path in self._record_index.relation_records()
        }
        records = [
            self._record_index.read(p) for p, meta in metas.items() if meta["type"] == "verdict"
        ]
        verdicts = [record for record in records if isinstance(record, Verdict)]
        ruled: dict[str, ProposalState] = {v.target: "rejected" for v in verdicts}
        ruled |= {v.target: "accepted" for v in verdicts if v.action == "accepts"}
        found = []
        for path, meta in sorted(metas.items(), key=lambda item: page.text(item[1], "recorded")):
            a, b = (self.reached(page.text(meta, end), path) for end in ("page", "other"))
            relation, id = page.text(meta, "relation"), page.id_of(path, meta)
            if a and b and relation in page.RELATIONS[:2] and len(self._shown([path, a, b])) == 3:
                done = self.follows(a, b) if relation == "supersedes" else self.contradict(a, b)
                if not (done or meta.get("proposed")):
                    # It only gave the reason for a relation, which someone has since removed.
                    continue
                state: ProposalState = "accepted" if done else ruled.get(id, "proposed")
                by, reason = page.text(meta, "by"), page.text(meta, "reason")
                found.append(ProposedRelation(id, path, relation, a, b, by, reason, state))
        return found

    def _relate(self, path: str, name: str, other: str | None) -> None:
        if not other or other == path or self._record_index.is_record(other):
            return
        if name == "contradicts":
            self._rivals[path].add(other)
            self._rivals[other].add(path)
        else:
            old, new = (other, path) if name == "supersedes" else (path, other)
            self._newer[old].add(new)
            self._older[new].add(old)

    def _status(self, path: str) -> WholePageState:
        words = page.text(self._view.whole.meta(path), "status").lower().split()
        return _STATUSES.get(words[0], "current") if words else "current"

    def _own_state(self, path: str) -> WholePageState:
        status = self._status(path)
        # A withdrawn document replaces nothing, whatever its header hoped.
        newer = (p for p in _reach(path, self._newer) if self._status(p) != "rejected")
        # Deleting the page that replaced it does not make it hold again.
        replaced = any(newer) or path in self._successor_lost
        return "superseded" if status != "rejected" and replaced else status

    def _open_rivals(self, path: str) -> list[str]:
        return sorted(p for p in self._rivals.get(path, ()) if self._own_state(p) == "current")

    def _shown(self, paths: Iterable[str]) -> list[str]:
        return self._view.visible(paths)


def _reach(start: str, edges: Mapping[str, set[str]]) -> Iterator[str]:
    """Yield what can be reached from `start`, breadth first. A cycle does no harm."""
    order, seen = [start], {start}
    for path in order:
        for other in sorted(edges.get(path, set()) - seen):
            seen.add(other)
            order.append(other)
            yield other
