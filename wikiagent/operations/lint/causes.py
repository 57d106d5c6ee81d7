"""Names the causes that lie behind many findings at once, and the command that deals with each."""

from collections import Counter
from typing import NamedTuple

from wikiagent.operations.lint.problem import DESCRIBED, MISNAMED

_FIX = ("lint", "--fix")
# By `Problem.cause` or, for a problem that names none, by its rule.
_CAUSES = {
    MISNAMED: ("Links use a page's title, or another spelling, for its file name.", _FIX),
    DESCRIBED: ("The index has summaries that the pages lack.", _FIX),
    "index-drift": ("The index has not kept up with the pages.", _FIX),
    "missing-frontmatter": ("Pages were written without frontmatter.", _FIX),
    "split-link": ("Links in tables have a bar that is not escaped.", _FIX),
    "unsummarized-source": ("Files were put in the raw folder and never ingested.", ("ingest",)),
    "orphan": ("Pages were written and never linked.", ("lint", "--rule", "orphan", "--suggest")),
    "missing-summary": ("Pages were written without a summary.", ()),
    "broken-link": ("Links name files that are not there.", ()),
    "broken-anchor": ("Links name headings or blocks that are not there.", ()),
    "bad-frontmatter": ("Frontmatter was written as invalid YAML.", ()),
    "duplicate-page": ("Several pages were written under one name.", ()),
    "stale": ("Pages have not been updated for long, or have no clear date.", ()),
    "possible-contradiction": ("Pages give different values for one thing.", ()),
}
_MOST = 6
_FEWEST_FINDINGS = 50
_SMALLEST_SHARE = 0.02


class Cause(NamedTuple):
    """What explains some findings."""

    text: str
    findings: int
    arguments: tuple[str, ...]
    """Those of the command that mends the findings or, where only a reader can, lists them."""


def main_causes(counts: Counter[str]) -> list[Cause]:
    """Return the few causes with the most findings. A report short enough to read needs none."""
    total = counts.total()
    causes = [
        Cause(_CAUSES[name][0], count, _CAUSES[name][1] or ("lint", "--rule", name))
        for name, count in counts.most_common()
        if name in _CAUSES and total >= _FEWEST_FINDINGS and count >= total * _SMALLEST_SHARE
    ]
    return causes[:_MOST]
