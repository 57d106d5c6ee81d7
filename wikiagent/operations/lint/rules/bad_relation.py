"""A cycle, a self-link, a missing target or a mangled record."""

from collections.abc import Iterator

from wikiagent.claims.guards import where
from wikiagent.claims.record_index import PAGE_RELATIONS
from wikiagent.markdown.frontmatter import strings
from wikiagent.operations.lint.claim_checks import flagged_slots, ledger_of
from wikiagent.operations.lint.inspection import Inspection
from wikiagent.operations.lint.problem import Problem


def check(run: Inspection) -> Iterator[Problem]:
    view, ledger = run.view, ledger_of(run)
    missing = {(gone.path, gone.problem) for gone in ledger.record_index.missing}
    for slot in flagged_slots(run, "broken"):
        for path, problem in (each for each in slot.problems if each not in missing):
            message = f"It {problem}. Until then, {where(*slot.address)} has no answer."
            name = "supersedes" if "supersedes" in problem else "key"
            yield Problem(path, view.property_line(path, name), message)
    for record in ledger.record_index.unplaced():
        yield Problem(record.path, 1, f"It is named like a claim, but {record.problem}.")
    for path in ledger.record_index.related_pages():
        for name in PAGE_RELATIONS:
            for link in strings(view.meta(path).get(name)):
                other = ledger.relations.reached(link, path)
                if not other or view.hides(other):
                    continue
                old, new = (other, path) if name == "supersedes" else (path, other)
                if other == path:
                    fault = "names the page itself"
                elif ledger.record_index.is_record(other):
                    fault = f"names the claim {other}, which only a claim can be related to"
                elif name != "contradicts" and ledger.relations.follows(old, new):
                    fault = f"makes a cycle with {other}"
                else:
                    continue
                message = f"Its `{name}` {fault}. Remove the link that is wrong."
                yield Problem(path, view.property_line(path, name), message)
