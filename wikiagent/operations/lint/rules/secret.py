"""A credential in a page. The finding never repeats it."""

from collections.abc import Iterator

from wikiagent.operations.lint.finding import Problem
from wikiagent.operations.lint.inspection import Inspection


def check(run: Inspection) -> Iterator[Problem]:
    for path, (_, secrets, *_) in run.contents.items():
        for kind, line in secrets:
            yield Problem(path, line, f"This holds a credential ({kind}). Remove it and revoke it.")
