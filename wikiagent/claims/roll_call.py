"""Works out what an operation's log entry must say of records: which came, and which went."""

from contextlib import suppress
from typing import Any

from wikiagent.catalog.change import Change
from wikiagent.catalog.readers import shared_view
from wikiagent.claims import missing, page
from wikiagent.claims.record import Claim, Verdict
from wikiagent.claims.record_index import RecordIndex
from wikiagent.claims.roster import Listed, Roster
from wikiagent.errors import WikiError
from wikiagent.markdown import frontmatter
from wikiagent.text.encoding import decode


def note_dropped(change: Change) -> None:
    """Take each record that the change has deleted or unsealed so far as gone on purpose."""
    view = change.view.whole
    for path, (before, _) in change.edits.items():
        if before and view.layout.kind(path) == "page" and not view.meta(path).get("seal"):
            with suppress(WikiError):
                text = decode(before)
                meta = frontmatter.read(page.unmerged(text) or text).data if "seal" in text else {}
                id = page.text(meta, "id").strip()
                if id and meta.get("seal") and not missing.meta_of(view, id):
                    missing.pending(view)[id] = True


def facts(change: Change) -> dict[str, Any]:
    """Return the entry's facts. They also catch up on records that no entry has listed yet."""
    view = change.view.whole
    roster, present = Roster(view), missing.sealed_ids(view)
    turns = dict.fromkeys(present & roster.dropped, False) | missing.pending(view)
    new: dict[str, Listed] = {}
    unlisted, absent = present - roster.expected - roster.dropped, missing.absences(view)
    if unlisted or absent or turns:
        index, shared = RecordIndex(view), shared_view(view)
        for id in sorted(
            unlisted | {id for id in turns if id in present and not roster.listed(id)}
        ):
            paths = [path for path in view.having("sealed", id) if index.key_at(path)]
            record = index.read(paths[0]) if paths else None
            # A copy that someone has edited into another claim was never recorded.
            if isinstance(record, Verdict) or (isinstance(record, Claim) and not record.edited):
                listed = Listed.of(record)
                new[id] = listed._replace(key="", scope="") if shared.hides_any(paths) else listed
        lost = {gone.id for gone in index.missing if not gone.accepted}
        for record_gone, accepted, _ in absent:
            id, known = record_gone.id, record_gone.id in roster.expected
            if id in lost and not known:
                # This write may replace the mirror that is its only witness.
                new[id] = record_gone
            elif (accepted and known) or id in index.reverted:
                turns[id] = True
    told: dict[str, dict[str, Any]] = {"records": {id: new[id].row() for id in sorted(new)}}
    for id, dropped in sorted(turns.items()):
        turn = roster.next_turn(id, dropped=dropped)
        told.setdefault("dropped" if dropped else "restored", {})[id] = turn
    return {name: ids for name, ids in told.items() if ids}
