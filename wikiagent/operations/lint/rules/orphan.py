"""A page that no other page links. The index and the log do not count."""

from collections.abc import Iterator

from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    orphans = [path for path in run.view.unlinked() if path not in run.records]
    mentions = {}
    if run.suggest and orphans:
        from wikiagent.operations.lint.mentions import mentions_of

        mentions = mentions_of(run, orphans)
    for path in orphans:
        if places := [f"{source}:{line}" for source, line in mentions.get(path, ())]:
            step = f"Link it where it is mentioned: {', '.join(places)}."
        else:
            step = "Link it from a related page, or remove it."
        yield Problem(path, 1, f"No page links here. {step}", "orphan")
