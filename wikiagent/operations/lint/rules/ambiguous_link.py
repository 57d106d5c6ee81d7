"""A link that may lead to either of two files, or that a raw or schema file has captured."""

from collections.abc import Iterator

from wikiagent.markdown.resolve import link_key
from wikiagent.operations.lint.captured import captured_links
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    taken = set()
    for edge, pages in captured_links(run):
        taken.add(edge)
        step = "Run `wiki lint --fix`" if len(pages) == 1 else "Add the folder to the link"
        message = f"'{edge.target}' leads to {edge.dest}, not to {' or '.join(pages[:3])}. {step}."
        yield Problem(edge.source, edge.line, message, edge.target)
    for edge in run.view.links("tied"):
        files = run.view.candidates(link_key(edge.target))
        if edge.source in run.files and edge not in taken and len(files) > 1:
            message = (
                f"'{edge.target}' could be {' or '.join(files[:4])}. Add the folder to the link."
            )
            yield Problem(edge.source, edge.line, message, edge.target)
