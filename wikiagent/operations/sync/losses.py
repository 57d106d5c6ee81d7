"""Keeps `sync` from committing the loss of a record, which would spread it to every clone."""

from wikiagent.catalog.view import View
from wikiagent.claims.ledger import Ledger
from wikiagent.claims.record import Unreadable
from wikiagent.errors import Refused
from wikiagent.vault.git import Git

_MOST_SOUGHT = 200


def require_none(view: View, git: Git) -> None:
    """Refuse if a record that the last commit has is missing or damaged here.

    One that is missing from that commit too may be what the exchange will bring.
    """
    ledger = Ledger(view)
    index = ledger.record_index
    lost: list[Unreadable] = [gone for gone in index.missing if gone.breaks and not gone.withheld]
    lost += index.damaged()
    if not (lost := [record for record in lost if record.id][:_MOST_SOUGHT]):
        return
    changed = git.attempt("diff", "--name-only", "--relative", "--no-renames", "-z", "HEAD").names
    for record in lost:
        pattern = f"^id: *[\"']?{record.id}"
        held = git.attempt("grep", "-lzE", "-e", pattern, "HEAD", "--", ".").names
        if {name.removeprefix("HEAD:") for name in held}.intersection(changed):
            what = "A record that you may not read is missing or damaged; its owner must mend it"
            if record in ledger.missing() or view.exists(record.path):
                what = f"{record.path} {record.problem}"
            raise Refused("missing-record", f"Nothing was synced, lest a loss spread. {what}.")
