"""Repairs links that one side wrote to a page while the other renamed it, or merged it away."""

from wikiagent.catalog.change import Change
from wikiagent.markdown.resolve import link_key, path_key
from wikiagent.operations.pages.relink import repoint
from wikiagent.vault.git import Git
from wikiagent.vault.names import stem


def removed_files(git: Git) -> dict[str, str]:
    """Return each file that either side of the open merge removed, with its new path or ""."""
    gone = {}
    for span in ("HEAD...MERGE_HEAD", "MERGE_HEAD...HEAD"):
        listing = ("diff", "--name-status", "--relative", "-M", "--diff-filter=DR", "-z", span)
        fields = iter(git.attempt(*listing).names)
        for status in fields:
            old = next(fields)
            gone[old] = next(fields) if status.startswith("R") else ""
    return gone


def repair_links(change: Change, gone: dict[str, str]) -> None:
    """Point the broken links to each removed page at the page that took its place."""
    if not gone:
        return
    broken = {link_key(edge.target) for edge in change.view.whole.links("broken")}
    for old, new in gone.items():
        view = change.view.whole
        if path_key(old) not in broken or view.exists(old) or view.layout.kind(old) != "page":
            continue
        # `wiki merge` leaves the old name as an alias.
        successors = [new] if new and view.exists(new) else view.named(stem(old))
        if len(successors) == 1:
            # With a stand-in at the old path the links resolve, and so can be rewritten.
            change.write(old, "\n")
            repoint(change, old, successors[0], merging=False)
            change.delete(old)
