"""Lists every rule.

A rule is a module in `rules/`, named after its id, with `check(run: Inspection) ->
Iterator[Problem]`.
"""

from typing import NamedTuple

from wikiagent.operations.lint.finding import Severity


class Rule(NamedTuple):
    """A rule's severity, and whether it is skipped in a vault with no claims or relations."""

    severity: Severity
    about_claims: bool = False


# Damage is an error. What needs judgement is a warning. Findings are listed in this order.
RULES = {
    "unreadable-page": Rule("error"),
    "merge-markers": Rule("error"),
    "secret": Rule("error"),
    "lost-restriction": Rule("error"),
    "raw-changed": Rule("error"),
    "raw-missing": Rule("error"),
    "log-rewritten": Rule("error"),
    "bad-frontmatter": Rule("error"),
    "broken-link": Rule("error"),
    "broken-anchor": Rule("error"),
    "missing-record": Rule("error", about_claims=True),
    "bad-relation": Rule("error", about_claims=True),
    "bad-quote": Rule("error", about_claims=True),
    "open-conflict": Rule("warning", about_claims=True),
    "needs-review": Rule("warning", about_claims=True),
    "forgotten-record": Rule("warning", about_claims=True),
    "cites-superseded": Rule("warning", about_claims=True),
    "similar-key": Rule("warning", about_claims=True),
    "possible-contradiction": Rule("warning"),
    "unused-rule": Rule("warning"),
    "ambiguous-link": Rule("warning"),
    "split-link": Rule("warning"),
    "wanted-page": Rule("warning"),
    "duplicate-page": Rule("warning"),
    "unsummarized-source": Rule("warning"),
    "index-drift": Rule("warning"),
    "missing-frontmatter": Rule("warning"),
    "missing-summary": Rule("warning"),
    "stale": Rule("warning"),
    "orphan": Rule("warning"),
}
