"""Turns drafted records into pages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from wikiagent.catalog.change import Change
from wikiagent.catalog.readers import shared_view
from wikiagent.catalog.sources import source_at
from wikiagent.claims import page
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Address, Claim, Verdict
from wikiagent.claims.state import JudgedClaim, judge
from wikiagent.markdown.citations import passage_anchor
from wikiagent.markdown.escape import blockquote, inline, one_line, unescape
from wikiagent.markdown.frontmatter import strings
from wikiagent.vault.names import stem

FileNote = Callable[[str, str, str, bool], str]
"""Takes a title, Markdown, a scope and whether it is private; returns the new source's page."""

_STATEMENTS_PER_NOTE = 200


def stated(claim: Claim) -> str:
    """Return the sentence that a note gives to a claim with no other source."""
    return inline(page.statement(claim.key, claim.scope, claim.value).removesuffix(".") + ".")


def record_link(change: Change, path: str, id: str) -> str:
    """Return a link to a record that has its id in the text, so that it outlives renaming."""
    return change.link(path, "" if stem(path).endswith(f"-{id}") else id)


def claim_link(change: Change, ledger: Ledger, id: str) -> str:
    """Return a link to the claim with this id, or the id if there is none."""
    found = ledger.unrestricted_claim(id)
    return record_link(change, found[1].claim.path, id) if found else id


class Writer:
    """Collects new claims and verdicts, and writes their pages into a change."""

    def __init__(self, change: Change, ledger: Ledger) -> None:
        self._change, self._ledger = change, ledger
        self._claims: dict[str, Claim] = {}
        self._verdicts: list[tuple[Verdict, Claim]] = []
        self._links: dict[str, list[str]] = defaultdict(list)
        self._unshared = False

    def path_for(self, type: str, key: str, id: str) -> str:
        return f"{self._change.settings.folder(type)}/{page.name_of(key, id)}.md".lstrip("/")

    def add(self, record: Claim | Verdict, target: Claim | None = None) -> None:
        if isinstance(record, Claim):
            self._claims[record.id] = record
        elif target:
            self._verdicts.append((record, target))

    def link(self, claim: Claim, pages: Sequence[str]) -> list[str]:
        """Add pages to what a claim is about, and return those that are new. No seal covers it."""
        if new := self._claims.get(claim.id):
            added = [path for path in dict.fromkeys(pages) if path not in new.about]
            self._claims[claim.id] = replace(new, about=(*new.about, *added))
            return added
        known = {self._ledger.view.resolve(target, claim.path) for target in claim.about}
        known.update(self._links[claim.path])
        added = [path for path in dict.fromkeys(pages) if path not in known]
        self._links[claim.path] += added
        return added

    def write(self, file_note: FileNote | None) -> None:
        change = self._change
        self._unshared = shared_view(change.view).restricted
        noted = self._file_notes(file_note)
        # Asking for the view parses what was written, so every link is made before any page.
        to_page, to_record = cache(change.link), cache(self._link)
        history = self._judge_new_claims()
        view = change.view
        pages = []
        for claim in self._claims.values():
            judged = history[claim.id]
            properties = page.claim_properties(claim, to_record, to_page) | {
                "private": self._private(claim) or None,
                "status": judged.state,
                "superseded_by": [to_record(i) for i in judged.superseded_by],
                "contradicted_by": [to_record(i) for i in judged.contradicted_by],
            }
            body = self._body(claim, to_page, claim.id in noted)
            if hand_written := view.exists(claim.path):
                theirs = strings(self._ledger.record_index.meta(claim.path)["sources"])
                known = claim.sources[0] in (view.follow(link, claim.path) for link in theirs)
                properties["sources"] = None if known else [to_page(claim.sources[0]), *theirs]
            pages.append((claim, properties, body, hand_written))
        rulings = [(v, target, to_record(v.target)) for v, target in self._verdicts]
        about = {
            path: [*strings(view.meta(path).get("about")), *map(to_page, added)]
            for path, added in self._links.items()
            if added
        }

        for path, links in about.items():
            change.revise(path, properties={"about": links})
        for claim, properties, body, hand_written in pages:
            said = page.statement(claim.key, claim.scope, claim.value)
            if hand_written:
                change.revise(claim.path, properties={k: v for k, v in properties.items() if v})
            else:
                _create(change, claim.type, claim.path, said, body, properties)
        for verdict, target, link in rulings:
            if not target.seal:
                change.revise(target.path, properties={"id": target.id})
            said = page.statement(target.key, target.scope, target.value)
            write_verdict(change, verdict, link, said, private=self._private(target))

    def _file_notes(self, file_note: FileNote | None) -> set[str]:
        """Gives each claim without a source a note. One note has one audience."""
        scopes = defaultdict(list)
        for claim in self._claims.values():
            if not claim.sources:
                scopes[claim.type, claim.scope, self._private(claim)].append(claim)
        for (_, scope, private), claims in scopes.items():
            assert file_note, "a draft without a source needs `file_note`"
            for at in range(0, len(claims), _STATEMENTS_PER_NOTE):
                some = claims[at : at + _STATEMENTS_PER_NOTE]
                path = file_note(*self._note(some), scope, private)
                source = source_at(self._change.view.whole, path)
                assert source
                cited = {"sources": (path,), "source_sha256": source.latest.sha256}
                self._claims |= {c.id: replace(c, **cited) for c in some}  # type: ignore[arg-type]
        return {claim.id for claims in scopes.values() for claim in claims}

    def _note(self, claims: list[Claim]) -> tuple[str, str]:
        """Return the title and the text of the note that states these claims."""
        first, change = claims[0], self._change
        subject = one_line(first.key, 60) + (" and more" if claims[1:] else "")
        lines = [claim.quote + _remarks(claim) for claim in claims]
        # The id keeps two clones that note the same thing from making the same file.
        head = f"Stated by {inline(first.by)} at {first.recorded}, for claim {first.id}"
        head += f" and {len(claims) - 1} more." if claims[1:] else "."
        title = f"Note on {subject}, {change.today} {first.id[:4]}"
        return title, "\n\n".join([*lines, head]) + "\n"

    def _judge_new_claims(self) -> dict[str, JudgedClaim]:
        """Judge the new claims within their slots, so that most mirrors are right at once."""
        ledger = self._ledger
        added: dict[Address, list[Claim | Verdict]] = defaultdict(list)
        new: list[Claim | Verdict] = [*self._claims.values(), *(v for v, _ in self._verdicts)]
        for record in new:
            added[ledger.address(record.key, record.scope)].append(record)
        history: dict[str, JudgedClaim] = {}
        for address, records in added.items():
            old = ledger.record_index.records(address.key).get(address.scope, [])
            kept = [record for record in old if record.id not in self._claims]
            history |= judge(address, [*kept, *records], ledger.clock).by_id
        return history

    def _link(self, id: str) -> str:
        if new := self._claims.get(id):
            name = stem(new.path)
            return f"[[{name}]]" if name.endswith(id) else record_link(self._change, new.path, id)
        return claim_link(self._change, self._ledger, id)

    def _private(self, claim: Claim) -> bool:
        """A record quotes its source and names what it replaced, so it is as private as they."""
        if not self._unshared:
            return False
        older = filter(None, (self._ledger.unrestricted_claim(i) for i in claim.supersedes))
        paths = [claim.path, *claim.sources, *(judged.claim.path for _, judged in older)]
        return any(about and about.private for about in map(self._ledger.view.page, paths))

    def _body(self, claim: Claim, to_page: Callable[..., str], noted: bool) -> str:
        source = None if noted else self._ledger.unrestricted_source(claim)
        text = source and claim.quote and self._ledger.unrestricted_text(source.latest.text)
        lines = text.find(claim.quote) if text else None
        path, cited = claim.sources[0], f"{to_page(claim.sources[0])}."
        if source and lines:
            anchor = passage_anchor(source.latest.sha256, lines.first)
            cited = f"{to_page(path, stem(path), anchor)}, line {lines.first}."
        cited += _remarks(claim)
        quote = unescape(claim.quote) if claim.quote == stated(claim) else claim.quote
        return f"{blockquote(quote)}\n\n{cited}" if quote else cited


def _remarks(claim: Claim) -> str:
    said = f" According to {inline(claim.said_by).removesuffix('.')}." if claim.said_by else ""
    return said + (f" Reason: {inline(claim.reason)}" if claim.reason else "")


def write_verdict(change: Change, verdict: Verdict, link: str, said: str, *, private: bool) -> None:
    done = verdict.done.capitalize()
    body = f"{done} by {inline(verdict.by)}: {link}."
    body += " What it had replaced holds again." if verdict.restore else ""
    body += f" Reason: {inline(verdict.reason)}" if verdict.reason else ""
    properties = page.verdict_properties(verdict, link) | {"private": private or None}
    _create(change, "verdict", verdict.path, f"{done}: {said}", body, properties)


def _create(
    change: Change, type: str, path: str, summary: str, body: str, properties: dict[str, Any]
) -> None:
    change.create(type, stem(path), one_line(summary, 160), body, properties, path=path)
