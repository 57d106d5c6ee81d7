"""Every rule. A rule is a module with `check(run: Inspection) -> Iterator[Problem]`."""

from typing import NamedTuple

from wikiagent.operations.lint.finding import Severity


class Rule(NamedTuple):
    severity: Severity
    package: str = "rules"
    """The module in it is named after the rule's id."""


# Damage is an error. What needs judgement is a warning. Findings are listed in this order.
RULES = {
    "unreadable-page": Rule("error"),
    "merge-markers": Rule("error"),
    "secret": Rule("error"),
    "raw-changed": Rule("error"),
    "raw-missing": Rule("error"),
    "log-rewritten": Rule("error"),
    "bad-frontmatter": Rule("error"),
    "broken-link": Rule("error"),
    "broken-anchor": Rule("error"),
    "bad-relation": Rule("error", "claim_rules"),
    "bad-quote": Rule("error", "claim_rules"),
    "open-conflict": Rule("warning", "claim_rules"),
    "needs-review": Rule("warning", "claim_rules"),
    "cites-superseded": Rule("warning", "claim_rules"),
    "similar-key": Rule("warning", "claim_rules"),
    "possible-contradiction": Rule("warning"),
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
