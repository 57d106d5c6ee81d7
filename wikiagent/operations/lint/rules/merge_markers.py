"""The markers that git leaves around a conflict."""

from collections.abc import Iterator

from wikiagent.operations.lint.finding import Problem
from wikiagent.operations.lint.inspection import Inspection


def check(run: Inspection) -> Iterator[Problem]:
    for path, (lines, *_) in run.contents.items():
        for line in lines:
            generated = run.files[path].kind in ("index", "log", "mirror")
            step = (
                "Run `wiki lint --fix`"
                if generated
                else "Try `wiki lint --fix`, or keep the right text and drop the markers"
            )
            yield Problem(path, line, f"A merge conflict was left here. {step}.")
