"""Links that one side wrote to a page while the other side renamed it, or merged it away."""

from wikiagent.catalog.change import Change
from wikiagent.markdown.resolve import link_key, path_key
from wikiagent.operations.pages.relink import repoint
from wikiagent.vault.git import Git
from wikiagent.vault.names import stem


def departures(git: Git) -> dict[str, str]:
    """During a merge: each file that either side took away, with its new path if git knows it."""
    gone = {}
    for span in ("HEAD...MERGE_HEAD", "MERGE_HEAD...HEAD"):
        listing = ("diff", "--name-status", "--relative", "-M", "--diff-filter=DR", "-z", span)
        fields = iter(git.attempt(*listing).names)
        for status in fields:
            old = next(fields)
            gone[old] = next(fields) if status.startswith("R") else ""
    return gone


def follow(change: Change, gone: dict[str, str]) -> None:
    if not gone:
        return
    broken = {link_key(edge.target) for edge in change.view.whole.links("broken")}
    for old, new in gone.items():
        view = change.view.whole
        if path_key(old) not in broken or view.exists(old) or view.layout.kind(old) != "page":
            continue
        # `wiki merge` leaves the old name as an alias.
        heirs = [new] if new and view.exists(new) else view.named(stem(old))
        if len(heirs) == 1:
            # With a stand-in at the old path the links resolve, and so can be rewritten.
            change.write(old, "\n")
            repoint(change, old, heirs[0], merging=False)
            change.delete(old)
